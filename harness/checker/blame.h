// Who is to blame for a finding. Keeping such facts for every instruction would slow each run, so
// they are worked out afterwards, by running the model again.
#ifndef HARNESS_CHECKER_BLAME_H
#define HARNESS_CHECKER_BLAME_H

#include "harness/checker/state.h"

typedef struct {
    bool is_known;
    uint64_t index;
    instruction instruction;
    bool has_tile;
    tile_shape tile; // Of its writes to the finding's space.
} blamed_instruction;

// The instruction that the blamed slice's finding names, or for FLAW_STORAGE the last writer.
blamed_instruction blame_instruction(const checker *self);

// Whatever spoiled an operand of `victim` in the RTL, as a result's "culprit"; or NULL.
json_t *blame_culprit(const checker *self, const rob_entry *victim);

#endif
