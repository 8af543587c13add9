// An NPU program under construction.
#ifndef HARNESS_ISA_NPU_BUILDER_H
#define HARNESS_ISA_NPU_BUILDER_H

#include "harness/include/lockstep_stimulus.h"
#include "harness/support/rng.h"
#include "sim/npu/encoding.h"

enum { ALL_LANES = (1 << NPU_LANES) - 1 };

// What a portable program may rely on. Masks have a bit for each row or column.
typedef struct {
    bool has_precision, has_accumulators;
    unsigned precision;
    uint16_t active_rows[NPU_LANES], inactive_rows[NPU_LANES]; // Loaded weights, by column.
    uint16_t loaded_activations, zero_activations;
    uint32_t accumulations;
} npu_facts;

typedef struct {
    const lockstep_generation *job;
    rng random;
    uint64_t hole_random;
    bool is_portable;
    uint64_t emitted, length, run_start;
    npu_facts known;
} npu_builder;

// Each is dropped once the program has its length, since any prefix of a program is legal. In a
// portable program each first emits whatever makes it independent of the reset values.
void gen_npu_command(npu_builder *self, unsigned command);
void gen_npu_precision(npu_builder *self, unsigned precision);
void gen_npu_load(npu_builder *self, unsigned command, unsigned row, unsigned column, int32_t data);
void gen_npu_accumulate(npu_builder *self, uint64_t count);
void gen_npu_reset(npu_builder *self);

// The result is weights x inputs: 16 rows, K = 32, and a column for each two computations.
enum { GEMM_COLUMNS = 4, GEMM_LENGTH = 1 + 2 * 257 + GEMM_COLUMNS * 36 };
void gen_npu_gemm(npu_builder *self);

#endif
