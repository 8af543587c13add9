// openTPU's coverage bins, by the coordinates that the generator steers with.
#ifndef HARNESS_ISA_OTPU_BINS_H
#define HARNESS_ISA_OTPU_BINS_H

#include "harness/isa/otpu/dependences.h"
#include "harness/isa/otpu/shapes.h"

typedef enum {
    BINS_STREAM,      // zero flag, scalar program, gate, whether rows have an output
    BINS_VOP,         // function, bmode, operand, class
    BINS_SHAPE,       // dimension, edge
    BINS_ADDRESS,     // a position in addressed_opcodes, form
    BINS_ACCUMULATOR, // sign, width
    BINS_DEPENDENCE,  // kind, older unit, younger unit
    BINS_LOOP,        // depth from 0, trips up to 2, whether a register adds to the count
    BINS_DELAY, // kind of dependence, cycles from the older one's start to the younger one's issue
    BINS_SHARING,   // how many older instructions in flight it depends on
    BINS_NEIGHBOUR, // memory
    BINS_FOOTPRINT, // memory, read or write, its size
    BINS_COUNT      // Those that follow from the table come after these.
} otpu_family;

enum { GATE_CONSTANT, GATE_SLOT, GATE_ONE };
enum { OPERAND_A, OPERAND_B };
enum { CLASS_ZERO, CLASS_MINUS_ZERO, CLASS_DENORMAL, CLASS_NORMAL, CLASS_INFINITE, CLASS_NAN };
enum { ADDRESS_ABSOLUTE, ADDRESS_REGISTER, ADDRESS_WRAPPING };

extern const uint8_t addressed_opcodes[8];
extern const lockstep_bin_family otpu_bin_families[];

bool otpu_can_hold(const lockstep_scope *scope, const uint32_t *words);

// The instruction that can hit a bin; NOP for a dependence, which takes two.
uint32_t bin_opcode(const lockstep_bin *wanted);

// OUTER's A is the x that it updates.
static inline bool vop_reads_a(uint32_t function) {
    return function != OTPU_VOP_FILL;
}

#endif
