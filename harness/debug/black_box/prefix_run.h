// One run of a black box, on the start of a case's instruction stream.
#ifndef HARNESS_DEBUG_BLACK_BOX_PREFIX_RUN_H
#define HARNESS_DEBUG_BLACK_BOX_PREFIX_RUN_H

#include "harness/debug/black_box/final_state.h"
#include "harness/design/design.h"

typedef enum {
    PREFIX_PASSED,
    PREFIX_DIFFERED,
    PREFIX_NOT_HALTED,
    PREFIX_UNFIT, // No program for it fits the instruction memory.
    PREFIX_ERROR
} prefix_verdict;

typedef struct {
    prefix_verdict verdict;
    uint64_t length, cycles, cycle_limit;
    state_difference difference;
    failure why; // For PREFIX_ERROR and PREFIX_NOT_HALTED.
} prefix_run;

// With `is_whole`, the case runs as it is.
prefix_run run_prefix(const test_case *source, const design *built, uint64_t length, bool is_whole);

#endif
