// The mutants of a design, for those who choose among them.
#ifndef HARNESS_MUTATION_MUTANT_LIST_H
#define HARNESS_MUTATION_MUTANT_LIST_H

#include "harness/design/mutator.h"

// An array of objects with "name", "dut", "description", "kind", "space" and "set", either of the
// written mutants or of the mechanical ones. It is an error if one does not fit the RTL.
json_t *design_list_mutants(const design_options *options, bool mechanical, failure *why);

// What a program that takes --mutant sets design_mutator to.
extern const mutator source_mutator;

#endif
