// Follows a live divergence back to a silent corruption, if that is what caused it.
#ifndef HARNESS_DEBUG_BISECT_H
#define HARNESS_DEBUG_BISECT_H

#include <stdio.h>

#include "harness/design/design.h"
#include "harness/result/run_result.h"

// Returns a result with "bisect", and says in `out` how it was found. `trace_path` may be NULL.
run_result *bisect_live(const test_case *source, const design *built, const char *trace_path,
                        FILE *out);

#endif
