// A trace: one compressed file with all that is needed to look at a run and repeat it.
#ifndef HARNESS_TRACE_TRACE_H
#define HARNESS_TRACE_TRACE_H

#include "harness/case/case.h"
#include "harness/result/run_result.h"
#include "sim/support/alloc.h"

typedef struct {
    test_case *source;
    run_result *result;
    json_t *inputs;     // Where the window starts, and what the model took from outside until then.
    byte_buffer window; // An event log of the last instructions.
} trace;

bool trace_write(const trace *recorded, const char *path, failure *why);
bool trace_read(const char *path, trace *recorded, failure *why);
void trace_free(trace *recorded);

#endif
