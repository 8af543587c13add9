// Who is to blame for a divergence. Keeping such facts for every instruction would slow each run,
// so they are worked out afterwards, by running the model again.
#ifndef HARNESS_BLAME_CULPRIT_H
#define HARNESS_BLAME_CULPRIT_H

#include "harness/checker/state.h"

typedef struct {
    bool is_known;
    uint64_t index;
    instruction instruction;
    bool has_tile;
    tile_shape tile; // Of its writes to the divergence's space.
} blamed_instruction;

// The instruction that the divergence names, or for DIVERGENCE_STORAGE the last writer.
blamed_instruction blame_instruction(const checker *self);
// Whatever spoiled an operand of `victim` in the RTL, or NULL.
divergence_culprit *blame_culprit(const checker *self, const rob_entry *victim);

// A mode is a space of one small element. It shows in what is computed under it.
bool is_mode(const test_case *source, unsigned space);
// "precision int8", for each mode that the instruction read; or NULL.
char *blame_modes(const checker *self, const rob_entry *reader);

// divergence.c: all but the timeline.
rtl_divergence *describe_divergence(const checker *self);

#endif
