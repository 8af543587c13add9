// The executed instruction stream: every slice's instructions in the one order that model_run gives
// them. A position counts in it from 0.
#ifndef HARNESS_DEBUG_REWRITE_STREAM_H
#define HARNESS_DEBUG_REWRITE_STREAM_H

#include "harness/case/model_run.h"

// Returning false stops the walk.
typedef bool (*stream_visit)(void *context, const model_step *step, uint64_t position);

// Executes the first `length` instructions on the fresh `model`, visiting each afterwards. If the
// last is a collective, the other slices complete it too. `before` may be NULL.
model_outcome stream_walk(const test_case *source, machine *model, uint64_t length,
                          stream_visit before, stream_visit after, void *context);
// The same on a model of its own, with no `before`.
model_outcome stream_scan(const test_case *source, uint64_t length, stream_visit after,
                          void *context);

typedef struct {
    uint64_t position, index;
    unsigned slice;
    size_t run;
    instruction instruction;
} stream_place;

// Each is false if the program does not get there.
bool stream_find_index(const test_case *source, unsigned slice, uint64_t index,
                       stream_place *found);
bool stream_find_position(const test_case *source, uint64_t position, stream_place *found);

#endif
