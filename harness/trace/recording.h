// Leaves a trace of a divergence.
#ifndef HARNESS_TRACE_RECORDING_H
#define HARNESS_TRACE_RECORDING_H

#include "harness/checker/checker.h"
#include "harness/result/run_result.h"

// Below traces/out/, with `name` made safe for a file name.
char *recording_default_path(const char *name);

// Sets the result's "trace", or its "message" if the file could not be written: the divergence
// matters more than its trace.
void recording_save(const checker *finished, const test_case *source, run_result *result,
                    const char *path);

#endif
