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

typedef struct {
    uint64_t instructions_before, instructions, trials;
    bool finished; // False if the budget ran out.
    char *program; // The shrunk program as text.
} shrink_summary;

extern const record_layout shrink_summary_layout;

// That of a result from shrink_trace. The caller frees `program`.
shrink_summary shrink_summary_of(const run_result *result);

// `built` is a probed build for the trace's configuration. Returns the result of the shrunk case.
// NULL if the trace's divergence does not recur on `built`, or the trace cannot be written.
run_result *shrink_trace(const trace *recorded, const design *built, const shrink_options *options,
                         failure *why);

#endif
