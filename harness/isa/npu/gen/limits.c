// Phrases that take a design's counters and datapaths to their limits.
#include "harness/isa/npu/bins.h"
#include "harness/isa/npu/gen/builder.h"

enum { FEWEST_RUN_BITS = 4 };

// It passes a power of two, where a counter of that width wraps.
void gen_npu_command_run(npu_builder *self, unsigned command, unsigned most_bits) {
    uint32_t least = 1U << rng_between(&self->random, FEWEST_RUN_BITS, most_bits);
    uint32_t beyond = rng_below(&self->random, rng_percent(&self->random, 50) ? 4 : least / 4);
    for (uint32_t count = least + beyond; count; count--)
        gen_npu_any(self, command);
}

// Rows with a bit in `highest_rows` get the highest weight, and the others the lowest.
static void load_extreme_weights(npu_builder *self, uint32_t highest_rows) {
    for (unsigned place = 0; place < NPU_LANES * NPU_LANES; place++) {
        unsigned row = place / NPU_LANES;
        gen_npu_load(
            self, NPU_LOAD_W, row, place % NPU_LANES,
            gen_npu_edge_value(self, highest_rows >> row & 1 ? DATA_HIGHEST : DATA_LOWEST));
    }
    gen_npu_command(self, NPU_SWAP);
}

static void load_activations(npu_builder *self, unsigned edge) {
    for (unsigned column = 0; column < NPU_LANES; column++)
        gen_npu_load(self, NPU_LOAD_A, 0, column, gen_npu_edge_value(self, edge));
}

// Every multiplier meets each pair of ends, and so does every row as a whole.
void gen_npu_extremes(npu_builder *self, unsigned precision) {
    static const unsigned edges[] = {DATA_LOWEST, DATA_HIGHEST, DATA_MINUS_ONE};
    uint32_t rows = (uint32_t)rng_next(&self->random);
    gen_npu_precision(self, precision);
    for (unsigned bank = 0; bank < 2; bank++, rows = ~rows) {
        load_extreme_weights(self, rows);
        for (const unsigned *edge = edges; edge < edges + sizeof edges / sizeof *edges; edge++) {
            load_activations(self, *edge);
            gen_npu_command(self, NPU_COMPUTE);
            gen_npu_accumulate(self, rng_between(&self->random, 1, 4));
        }
    }
}

// Each row passes 2^46 in one sign and then in the other. One that may wrap does so half of the
// time.
void gen_npu_deep_accumulation(npu_builder *self) {
    uint64_t steps = NPU_WRAPPING_STEPS / 2 + 100;
    bool wraps = npu_promises(self, OPEN_WRAP_AROUND) && self->job->seed % 2;
    gen_npu_precision(self, NPU_INT16);
    load_extreme_weights(self, (uint32_t)rng_next(&self->random));
    load_activations(self, DATA_LOWEST);
    gen_npu_command(self, NPU_COMPUTE);
    gen_npu_accumulate(self, steps);
    if (!wraps) {
        // Starting just on the old side of zero sends a carry through every bit.
        gen_npu_command(self, NPU_COMPUTE);
        load_activations(self, DATA_HIGHEST);
    }
    gen_npu_accumulate(self, steps);
}
