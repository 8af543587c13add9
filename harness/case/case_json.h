// The part of a case that case.json holds: its ISA, configuration, arguments and runs.
#ifndef HARNESS_CASE_CASE_JSON_H
#define HARNESS_CASE_CASE_JSON_H

#include "harness/case/case.h"

// A case without programs, DRAM or host writes. `why` gets just the cause, here and below.
test_case *case_from_json(const json_t *object, config_overrides overrides, const char *name,
                          failure *why);
// Call it once the programs are in, since later runs start within them.
bool case_add_runs_from_json(test_case *source, const json_t *object, failure *why);

json_t *case_to_json(const test_case *source);

#endif
