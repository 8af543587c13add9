// The NPU's coverage bins, by the coordinates that the generator steers with.
#ifndef HARNESS_ISA_NPU_BINS_H
#define HARNESS_ISA_NPU_BINS_H

#include "harness/include/lockstep_stimulus.h"

enum {
    BINS_NPU_PAIR,        // command, next command, precision, whether the first was held up
    BINS_NPU_DATA,        // load command, precision, value
    BINS_NPU_ACCUMULATOR, // sign, width
    BINS_NPU_ROW_WIDTH,   // row, sign, the bits that its accumulator needs
    BINS_NPU_MULTIPLIER,  // row, column, pair of extreme operands
    BINS_NPU_WHOLE_ROW,   // row, precision, pair of extreme operands
    BINS_NPU_RUN,         // command, length
    BINS_NPU_WAIT         // stall or idle, cycles
};
enum { DATA_LOWEST, DATA_MINUS_ONE, DATA_ZERO, DATA_HIGHEST, DATA_OTHER };

extern const lockstep_coverage coverage_npu;
extern const lockstep_generator generator_npu;

#endif
