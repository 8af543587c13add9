// Turns --mutant into edits of a design's sources.
#ifndef HARNESS_MUTATION_SOURCE_MUTATOR_H
#define HARNESS_MUTATION_SOURCE_MUTATOR_H

#include "harness/mutation/mutants.h"

// The written mutants, or the binding's sample of the mechanical ones. It is an error if one does
// not fit the RTL.
bool design_list_mutants(const design_options *options, bool mechanical, mutant_list *mutants,
                         failure *why);

// What a program that takes --mutant sets design_mutator to.
extern const mutator source_mutator;

#endif
