// Realistic kernels. Each slice works on data of its own.
//
// A kernel's tensors lie in DRAM in the order that kernels.c gives, each from a multiple of D.
#ifndef HARNESS_ISA_OTPU_GEN_KERNELS_H
#define HARNESS_ISA_OTPU_GEN_KERNELS_H

#include "harness/isa/otpu/gen/builder.h"

enum { KERNEL_TOKENS = 3, KERNEL_WIDTH = 100, KERNEL_KEY_TILES = 3, KERNEL_STATE_ROWS = 12 };

extern const char *const kernel_names[];

// The job's kernel and nothing else, repeated if the job gives a length.
bool gen_kernel_program(builder *slices, unsigned count, failure *why);
// Any one kernel, or nothing if it is longer than `budget` or does not fit the configuration.
void gen_try_kernel(builder *slices, unsigned count, uint64_t budget);

#endif
