// The mutants of a design, for those who choose among them.
#ifndef HARNESS_DESIGN_MUTANT_LIST_H
#define HARNESS_DESIGN_MUTANT_LIST_H

#include "harness/design/design.h"

// An array of objects with "name", "dut", "description", "kind", "space" and "set", either of the
// written mutants or of the mechanical ones. It is an error if one does not fit the RTL.
json_t *design_list_mutants(const design_options *options, bool mechanical, failure *why);

// Sets the keys without which the chosen mutant cannot show. For a program about to be generated;
// apply --set afterwards.
bool design_apply_mutant_settings(const design_options *options, isa_config *config, failure *why);

#endif
