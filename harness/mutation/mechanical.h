// Mutants that nobody thought of: one operator, constant or condition of the RTL changed by rule.
#ifndef HARNESS_MUTATION_MECHANICAL_H
#define HARNESS_MUTATION_MECHANICAL_H

#include "harness/design/mutator.h"

#define MECHANICAL_PREFIX "auto-"

// A sample of as many as the binding's "mechanical_mutants", in the form of mutants_read. A
// mutant's name and rank depend only on the text of its own statement.
json_t *mechanical_mutants(const design_binding *binding, const source_texts *sources);

#endif
