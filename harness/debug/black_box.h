// Finds the first wrong instruction of a design that shows only its final scratchpad and DRAM, by
// running it on prefixes of the executed instruction stream.
#ifndef HARNESS_DEBUG_BLACK_BOX_H
#define HARNESS_DEBUG_BLACK_BOX_H

#include "harness/case/case.h"
#include "harness/design/design.h"

typedef struct {
    unsigned budget_seconds; // For the search for masked failures; 0: none.
    FILE *progress;          // Gets a line for each run; may be NULL.
} black_box_options;

bool black_box_suits(const isa *set);

// `built` is a BUILD_BLACK_BOX. Returns a result with "bisect"; see docs/how-to/debug.md.
json_t *black_box_bisect(const test_case *source, const design *built,
                         const black_box_options *options);
void black_box_print(const json_t *result, FILE *out);

#endif
