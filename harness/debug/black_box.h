// Finds the first wrong instruction of a design that shows only its final scratchpad and DRAM, by
// running it on prefixes of the executed instruction stream.
#ifndef HARNESS_DEBUG_BLACK_BOX_H
#define HARNESS_DEBUG_BLACK_BOX_H

#include "harness/case/case.h"
#include "harness/design/design.h"
#include "harness/result/run_result.h"

typedef struct {
    unsigned budget_seconds; // For the search for masked failures; 0: none.
    FILE *progress;          // Gets a line for each run; may be NULL.
} black_box_options;

bool black_box_suits(const isa *set);

// `built` is a BUILD_BLACK_BOX. Returns a result with "bisect", and says in `out` what is proven.
run_result *black_box_bisect(const test_case *source, const design *built,
                             const black_box_options *options, FILE *out);

#endif
