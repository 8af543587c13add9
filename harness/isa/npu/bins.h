// The NPU's coverage bins, by the coordinates that the generator steers with.
#ifndef HARNESS_COVERAGE_NPU_BINS_H
#define HARNESS_COVERAGE_NPU_BINS_H

#include "harness/coverage/bins.h"

enum {
    BINS_NPU_PAIR,       // command, next command, precision, whether the first was held up
    BINS_NPU_DATA,       // load command, precision, value
    BINS_NPU_ACCUMULATOR // sign, width
};
enum { DATA_LOWEST, DATA_MINUS_ONE, DATA_ZERO, DATA_HIGHEST, DATA_OTHER };

extern const bin_catalog bins_npu;

#endif
