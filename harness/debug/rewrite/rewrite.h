// Cases made from a part of another's executed instructions, which model_run gives positions.
#ifndef HARNESS_DEBUG_REWRITE_REWRITE_H
#define HARNESS_DEBUG_REWRITE_REWRITE_H

#include "harness/case/case.h"

// A prefix executes the first `length` instructions and halts. Loops stay loops: one that is cut
// runs its whole iterations, and then a copy of the part of its body that the last one reached.
// Chained programs are cut likewise and move to spare DRAM. NULL if no such program fits.
test_case *prefix_case(const test_case *source, uint64_t length);
// Only the program that each slice has reached by then. What it computes may differ.
test_case *prefix_last_program(const test_case *source, uint64_t length);

typedef struct {
    uint64_t first, end; // Positions.
    uint64_t also;       // One more position, perhaps within those.
    bool uses_registers; // Set them as need be, instead of folding them into constants.
} excerpt_plan;

// An excerpt is straight-line code. What the left-out instructions had put in DRAM goes into the
// image, and what they had put in the scratchpad is loaded first. State that cannot be loaded
// brings along the instructions that made it, and a collective brings its counterparts on the other
// slices. NULL if the result does not fit, or the ISA has no way to load state.
test_case *excerpt_case(const test_case *source, excerpt_plan plan);

#endif
