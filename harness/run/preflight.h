#ifndef HARNESS_RUN_PREFLIGHT_H
#define HARNESS_RUN_PREFLIGHT_H

#include "harness/case/model_run.h"
#include "harness/result/run_result.h"

// Runs the start of a case on the model alone, so that no design is built for a program that it
// must not be given. Returns an "illegal" or "unsupported" result, or NULL.
run_result *preflight(const test_case *source);
// The same result for a model run that has been made.
run_result *preflight_fault(const test_case *source, const model_outcome *outcome);

#endif
