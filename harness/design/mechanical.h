// Mutants that nobody thought of: one operator, constant or condition of the RTL changed by rule.
#ifndef HARNESS_DESIGN_MECHANICAL_H
#define HARNESS_DESIGN_MECHANICAL_H

#include "harness/design/source_order.h"

#define MECHANICAL_PREFIX "auto-"

// A sample of as many as the binding's "mechanical_mutants", in the form of mutants_read. A
// mutant's name and rank depend only on the text of its own statement.
json_t *mechanical_mutants(const json_t *binding, const source_order *sources);

#endif
