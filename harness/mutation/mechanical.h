// Mutants that nobody thought of: one operator, constant or condition of the RTL changed by rule.
#ifndef HARNESS_MUTATION_MECHANICAL_H
#define HARNESS_MUTATION_MECHANICAL_H

#include "harness/mutation/mutants.h"

#define MECHANICAL_PREFIX "auto-"

// All of them, in a random order that `sample` seeds, so that any first few are a fair sample. A
// mutant's name and rank depend only on the text of its own statement.
void mechanical_mutants(const design_binding *binding, const source_texts *rtl, uint64_t sample,
                        mutant_list *mutants);

#endif
