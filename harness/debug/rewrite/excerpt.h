// Straight-line cases made of some of another's executed instructions.
//
// What the left-out ones had put in DRAM goes into the image, and what they had put in the
// scratchpad is loaded first. State that cannot be loaded brings along the instructions that made
// it, and a collective brings its counterparts on the other slices.
#ifndef HARNESS_DEBUG_REWRITE_EXCERPT_H
#define HARNESS_DEBUG_REWRITE_EXCERPT_H

#include "harness/case/case.h"

typedef struct {
    uint64_t first, end; // Positions in the stream.
    uint64_t also;       // One more position, perhaps within those.
    bool uses_registers; // Set them as need be, instead of folding them into constants.
} excerpt_plan;

// NULL if the result does not fit, or the ISA has no way to load state.
test_case *excerpt_case(const test_case *source, excerpt_plan plan);

#endif
