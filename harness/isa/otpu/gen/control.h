// Runs of snippets, and loops around them. Each emits an exact count of executed instructions, the
// same in all of the `count` slices given, so that their collectives pair up.
#ifndef HARNESS_ISA_OTPU_GEN_CONTROL_H
#define HARNESS_ISA_OTPU_GEN_CONTROL_H

#include "harness/isa/otpu/gen/builder.h"

typedef struct {
    builder *slices;
    unsigned count;
    unsigned depth;   // Of the enclosing loops.
    bool goes_deeper; // Start with another loop.
} scope;

void gen_block(scope where, uint32_t length);
// Executes 1 + trips * body instructions.
void gen_loop(scope where, uint32_t trips, uint32_t body);

// For a body that the caller emits between the two. Opening returns what closing needs.
typedef struct {
    size_t position;
    uint64_t executed;
    uint32_t trips, writable;
} open_loop;

open_loop gen_open_loop(builder *self, uint32_t trips, uint32_t writable);
void gen_close_loop(builder *self, open_loop loop);

#endif
