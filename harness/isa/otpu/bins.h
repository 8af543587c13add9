// openTPU's coverage bins, by the coordinates that the generator steers with.
#ifndef HARNESS_ISA_OTPU_BINS_H
#define HARNESS_ISA_OTPU_BINS_H

#include "harness/coverage/dependences.h"
#include "harness/isa/otpu/shapes.h"

typedef enum {
    BINS_PLAIN, // a position in plain_opcodes
    // In these, a bin's index is the instruction's flags.
    BINS_HALT,
    BINS_RLD,
    BINS_WAITW,
    BINS_MM,
    BINS_QACT,
    BINS_QST,
    BINS_OUTER,
    BINS_DSTEP,
    BINS_STREAM,      // zero flag, scalar program, gate, whether rows have an output
    BINS_VOP,         // function, bmode, operand, class
    BINS_SHAPE,       // dimension, edge
    BINS_ADDRESS,     // a position in addressed_opcodes, form
    BINS_ACCUMULATOR, // sign, width
    BINS_DEPENDENCE,  // kind, older unit, younger unit
    BINS_LOOP         // depth from 0, trips up to 2, whether a register adds to the count
} otpu_family;

enum { GATE_CONSTANT, GATE_SLOT, GATE_ONE };
enum { OPERAND_A, OPERAND_B };
enum { CLASS_ZERO, CLASS_MINUS_ZERO, CLASS_DENORMAL, CLASS_NORMAL, CLASS_INFINITE, CLASS_NAN };
enum { ADDRESS_ABSOLUTE, ADDRESS_REGISTER, ADDRESS_WRAPPING };

extern const uint8_t plain_opcodes[8], addressed_opcodes[8];
extern const bin_catalog bins_otpu;

// The instruction that can hit a bin; NOP for a dependence, which takes two.
uint32_t bin_opcode(const bin *wanted);

// OUTER's A is the x that it updates.
static inline bool vop_reads_a(uint32_t function) {
    return function != OTPU_VOP_FILL;
}

static inline bool vop_reads_b(uint32_t function) {
    return function <= OTPU_VOP_OUTER || function == OTPU_VOP_FILL ||
           function == OTPU_VOP_EXP2SUB || function == OTPU_VOP_RDOT;
}

#endif
