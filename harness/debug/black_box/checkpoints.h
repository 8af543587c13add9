// The fewest prefixes in whose final states every value that a program writes can be seen.
// Between two of them nothing is overwritten, so a wrong value there stays wrong to the second.
#ifndef HARNESS_DEBUG_BLACK_BOX_CHECKPOINTS_H
#define HARNESS_DEBUG_BLACK_BOX_CHECKPOINTS_H

#include "harness/case/model_run.h"

typedef struct {
    model_outcome outcome; // Of the whole program.
    uint64_t *lengths;     // Ascending. The last is the whole program's.
    size_t count, capacity;
    // How far the model's course is the only legal one: up to the first wait that could also return
    // a later value from the host, else to the end.
    uint64_t certain_length;
} checkpoints;

// The caller frees `lengths`.
checkpoints checkpoints_of(const test_case *source, uint64_t step_limit);

#endif
