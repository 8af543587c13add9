// A tiled GEMM. Each bank keeps one tile of the weights while the columns of the input stream by.
#include "harness/isa/npu/gen/builder.h"

enum { TILES = 2 };

static void load_random(npu_builder *self, unsigned command, unsigned row) {
    for (unsigned column = 0; column < NPU_LANES; column++)
        gen_npu_load(self, command, row, column, (int32_t)rng_below(&self->random, 1 << 14));
}

void gen_npu_gemm(npu_builder *self) {
    gen_npu_precision(self, rng_percent(&self->random, 50));
    for (unsigned tile = 0; tile < TILES; tile++) {
        for (unsigned row = 0; row < NPU_LANES; row++)
            load_random(self, NPU_LOAD_W, row);
        gen_npu_command(self, NPU_SWAP);
    }
    for (unsigned step = 0; step < GEMM_COLUMNS * TILES; step++) {
        gen_npu_command(self, NPU_SWAP);
        load_random(self, NPU_LOAD_A, 0);
        gen_npu_command(self, step % TILES ? NPU_COMPUTE_ACC : NPU_COMPUTE);
    }
}
