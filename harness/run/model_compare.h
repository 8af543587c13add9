// Runs a case on a user's model and on the built-in one side by side.
#ifndef HARNESS_RUN_MODEL_COMPARE_H
#define HARNESS_RUN_MODEL_COMPARE_H

#include "harness/case/model_run.h"
#include "harness/result/run_result.h"

// The verdict on a run of one model with no design.
run_result *model_result(const test_case *source, const model_outcome *outcome);

// The built-in set that a reference extends or is named after; NULL if there is none.
const isa *builtin_twin(const isa *set);

// `source` is a case of the reference. It has DIVERGED at the first instruction that the two models
// fetch, refuse or write differently: `expected` is the built-in's value, and the result's message
// says it all in one line. A step limit of 0 is none.
run_result *model_compare(const test_case *source, uint64_t step_limit);

#endif
