// Finds the first wrong instruction where a live check cannot name it. Each function returns a
// result with "bisect", and says in `out` how it was found.
#ifndef HARNESS_DEBUG_BISECT_H
#define HARNESS_DEBUG_BISECT_H

#include "harness/design/design.h"
#include "harness/result/run_result.h"

// Follows a divergence back to a silent corruption, if that is its cause. `trace_path` may be NULL.
run_result *bisect_live(const test_case *source, const design *built, const char *trace_path,
                        FILE *out);

typedef struct {
    unsigned budget_seconds; // For the search for masked failures; 0: none.
    FILE *progress;          // Gets a line for each run; may be NULL.
} black_box_options;

bool black_box_suits(const isa *set);
// Runs prefixes of the program on a BUILD_BLACK_BOX, which shows only its final scratchpad and
// DRAM.
run_result *black_box_bisect(const test_case *source, const design *built,
                             const black_box_options *options, FILE *out);

#endif
