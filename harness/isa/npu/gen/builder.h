// An NPU program under construction.
#ifndef HARNESS_ISA_NPU_BUILDER_H
#define HARNESS_ISA_NPU_BUILDER_H

#include "harness/include/lockstep_stimulus.h"
#include "harness/isa/npu/open_points.h"
#include "harness/support/rng.h"

typedef struct {
    const lockstep_generation *job;
    rng random;
    uint64_t hole_random;
    uint64_t emitted, length, run_start;
    uint32_t accumulations; // Since the last COMPUTE.
    npu_facts known;
} npu_builder;

static inline bool npu_promises(const npu_builder *self, unsigned open_points) {
    return !(open_points & ~self->job->scope.promised);
}

// Each is dropped once the program has its length, since any prefix of a program is legal. Each
// first emits whatever makes it independent of the open points that the design does not promise.
void gen_npu_command(npu_builder *self, unsigned command);
void gen_npu_precision(npu_builder *self, unsigned precision);
void gen_npu_load(npu_builder *self, unsigned command, unsigned row, unsigned column, int32_t data);
void gen_npu_accumulate(npu_builder *self, uint64_t count);
void gen_npu_reset(npu_builder *self);

int32_t gen_npu_edge_value(const npu_builder *self, unsigned edge);
int32_t gen_npu_any_value(npu_builder *self);
// With random operands.
void gen_npu_any(npu_builder *self, unsigned command);

void gen_npu_command_run(npu_builder *self, unsigned command, unsigned most_bits);
void gen_npu_extremes(npu_builder *self, unsigned precision);
void gen_npu_deep_accumulation(npu_builder *self);

// The result is weights x inputs: 16 rows, K = 32, and a column for each two computations.
enum { GEMM_COLUMNS = 4, GEMM_LENGTH = 1 + 2 * 257 + GEMM_COLUMNS * 36 };
void gen_npu_gemm(npu_builder *self);

#endif
