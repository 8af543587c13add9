// Reduces a failing case to a small legal one that fails with the same signature.
#ifndef HARNESS_DEBUG_SHRINK_H
#define HARNESS_DEBUG_SHRINK_H

#include "harness/design/design.h"
#include "harness/trace/trace.h"

typedef struct {
    const char *trace_path;  // Where the shrunk trace goes.
    unsigned budget_seconds; // Of wall time, after which the best so far stands; 0: none.
    bool keeps_timing_seed;  // Otherwise a few others are tried if the program stays long.
    FILE *progress;          // Gets a line for each improvement; may be NULL.
} shrink_options;

// `built` is a probed build for the trace's configuration. Returns the result of the shrunk case,
// with "trace" and a "shrink" object: "instructions_before", "instructions", "trials", "finished"
// (false if the budget ran out) and "program", the shrunk program as text.
// NULL if the trace's divergence does not recur on `built`, or the trace cannot be written.
json_t *shrink_trace(const trace *recorded, const design *built, const shrink_options *options,
                     failure *why);

#endif
