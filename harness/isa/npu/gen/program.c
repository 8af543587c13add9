// A random NPU program is a string of phrases.
#include "harness/isa/npu/bins.h"
#include "harness/isa/npu/gen/builder.h"
#include "harness/support/numbers.h"

enum {
    WRAPPING_RUN = 140000,      // Of the largest sums, which is enough to pass bit 47.
    FRESH_INSTRUCTIONS = 40000, // A longer program repeats its passages, so that it compresses.
    PASSAGE_LENGTH = 400,
    PICKS_PER_PHRASE = 6,
    PROFILE_TURNS = 31,
    MOST_RESETS = 8
};

static bool chance(npu_builder *self, uint32_t percent) {
    return rng_percent(&self->random, percent);
}

static void emit_mixed_commands(npu_builder *self) {
    for (uint32_t count = rng_between(&self->random, 2, 16); count; count--)
        gen_npu_any(self, rng_below(&self->random, NPU_NOP + 1));
}

// Unless the weights are reset, a program can only use columns that it has loaded in full.
static void load_tile(npu_builder *self, uint32_t budget, bool is_extreme) {
    bool is_tall = !npu_promises(self, OPEN_RESET_WEIGHT) || chance(self, 30);
    uint32_t lines = (uint32_t)smaller(larger(1, budget / NPU_LANES), NPU_LANES);
    uint32_t rows = is_tall ? NPU_LANES : lines, columns = is_tall ? lines : NPU_LANES;
    uint32_t signs = (uint32_t)rng_next(&self->random);
    uint32_t first_row = rng_below(&self->random, NPU_LANES),
             first_column = rng_below(&self->random, NPU_LANES);
    for (uint32_t row = first_row; row < first_row + rows; row++)
        for (uint32_t column = first_column; column < first_column + columns; column++)
            gen_npu_load(
                self, NPU_LOAD_W, row % NPU_LANES, column % NPU_LANES,
                is_extreme ? gen_npu_edge_value(self, signs >> row & 1 ? DATA_HIGHEST : DATA_LOWEST)
                           : gen_npu_any_value(self));
    gen_npu_command(self, NPU_SWAP);
    for (uint32_t column = first_column; column < first_column + columns; column++)
        gen_npu_load(self, NPU_LOAD_A, 0, column % NPU_LANES,
                     is_extreme ? gen_npu_edge_value(self, DATA_LOWEST) : gen_npu_any_value(self));
}

static void emit_tile(npu_builder *self) {
    if (chance(self, 70))
        gen_npu_precision(self, chance(self, 60));
    uint32_t budget = rng_between(&self->random, 1, (uint32_t)smaller(self->length, 1500) / 4 + 1);
    load_tile(self, budget, chance(self, 15));
    gen_npu_command(self, chance(self, 60) ? NPU_COMPUTE : NPU_COMPUTE_ACC);
}

// Only a long run of large sums reaches the accumulator bits that no port shows.
static void emit_long_accumulation(npu_builder *self) {
    uint64_t left = self->length - self->emitted;
    gen_npu_precision(self, NPU_INT16);
    load_tile(self, (uint32_t)larger(left / 4, 2 * (uint64_t)NPU_LANES), true);
    gen_npu_accumulate(self, smaller((self->length - self->emitted) * 2 / 3, WRAPPING_RUN));
}

static void fill_hole(npu_builder *self, const lockstep_bin *hole) {
    if (hole->form) {
        gen_npu_any(self, npu_command(*hole->words));
    } else if (hole->family == BINS_NPU_PAIR) {
        gen_npu_precision(self, hole->at[2]);
        gen_npu_any(self, hole->at[0]);
        gen_npu_any(self, hole->at[1]);
    } else if (hole->family == BINS_NPU_DATA && hole->at[2] != DATA_OTHER) {
        gen_npu_precision(self, hole->at[1]);
        uint32_t place = rng_below(&self->random, NPU_LANES * NPU_LANES);
        gen_npu_load(self, hole->at[0], place / NPU_LANES, place % NPU_LANES,
                     gen_npu_edge_value(self, hole->at[2]));
    } // The others are for the long profiles to fill.
}

static void emit_phrases(npu_builder *self, uint64_t count) {
    for (uint64_t end = smaller(self->emitted + count, self->length); self->emitted < end;) {
        // A hole takes three instructions, and a phrase about twenty.
        for (int pick = 0; pick < PICKS_PER_PHRASE; pick++) {
            const lockstep_bin *hole = lockstep_pick_hole(self->job, &self->hole_random);
            if (hole)
                fill_hole(self, hole);
        }
        if (!self->known.loaded_activations || chance(self, 15))
            emit_tile(self);
        else
            emit_mixed_commands(self);
    }
}

// The same seed gives nearly the same words, and the builder keeps each repetition legal.
static void emit_passage(npu_builder *self) {
    uint64_t length =
        rng_between(&self->random, 20, (uint32_t)smaller(self->length / 2 + 20, PASSAGE_LENGTH));
    rng start = self->random;
    uint64_t holes_start = self->hole_random;
    for (uint64_t i = 0; i <= self->length / FRESH_INSTRUCTIONS; i++) {
        self->random = start;
        self->hole_random = holes_start;
        emit_phrases(self, length);
    }
}

static void emit_random_program(npu_builder *self) {
    bool accumulates = self->length > WRAPPING_RUN || chance(self, 25);
    if (self->length >= GEMM_LENGTH && chance(self, 20))
        gen_npu_gemm(self);
    // What comes first must work straight out of reset.
    if (chance(self, 40))
        emit_mixed_commands(self);
    if (accumulates)
        emit_long_accumulation(self);
    while (self->emitted < self->length) {
        emit_passage(self);
        if (lockstep_case_runs(self->job->target) <= MOST_RESETS && chance(self, 25)) {
            // A reset has the most to undo while results are going out.
            if (chance(self, 50))
                gen_npu_command(self, NPU_COMPUTE);
            gen_npu_reset(self);
            emit_mixed_commands(self);
        }
    }
}

static void emit_command_runs(npu_builder *self) {
    enum { MOST_RUN_BITS = 12 };
    // The seeds take turns at the longest run of each command.
    uint64_t turn = self->job->seed / PROFILE_TURNS * 2 + self->job->seed % PROFILE_TURNS;
    emit_phrases(self, 30);
    for (uint32_t count = (1 << MOST_RUN_BITS) + 4; count; count--)
        gen_npu_any(self, turn % (NPU_NOP + 1));
    while (self->emitted < self->length) {
        emit_phrases(self, 30);
        gen_npu_command_run(self, rng_below(&self->random, NPU_NOP + 1), MOST_RUN_BITS);
    }
}

static void emit_extremes(npu_builder *self) {
    gen_npu_extremes(self, NPU_INT16);
    gen_npu_extremes(self, NPU_INT8);
    emit_phrases(self, self->length - self->emitted);
}

static void emit_deep_accumulation(npu_builder *self) {
    gen_npu_deep_accumulation(self);
    emit_phrases(self, self->length - self->emitted);
}

typedef struct {
    const char *name, *timing;
    uint64_t length;
    void (*emit)(npu_builder *self);
} profile;

// Both periods are prime, since a shard of a night takes every Nth seed.
static profile profile_of(uint64_t seed) {
    uint64_t turn = seed % PROFILE_TURNS;
    if (seed % 499 == 40)
        return (profile){"deep-accumulation", "full-speed", NPU_WRAPPING_STEPS + 1000,
                         emit_deep_accumulation};
    if (turn == 30)
        return (profile){"long", "mixed", 3000, emit_random_program};
    if (turn == 29)
        return (profile){"extremes", "mixed", 1500, emit_extremes};
    if (turn >= 27)
        return (profile){"command-runs", turn % 2 ? "full-speed" : "mixed", 9000,
                         emit_command_runs};
    const char *timing = turn >= 24 ? "long-waits" : turn >= 22 ? "full-speed" : "mixed";
    return (profile){turn >= 22 ? timing : "short", timing, LOCKSTEP_DEFAULT_LENGTH,
                     emit_random_program};
}

static const char *profile_name(uint64_t seed) {
    return profile_of(seed).name;
}

static const char *generate(const lockstep_generation *job) {
    rng seeded = {job->seed};
    npu_builder self = {job, {rng_next(&seeded)}, .length = job->length};
    self.hole_random = seeded.state;
    if (job->workload != LOCKSTEP_NO_WORKLOAD) {
        self.length = larger(1, job->length / GEMM_LENGTH) * GEMM_LENGTH;
        for (rng start = self.random; self.emitted < self.length; self.random = start)
            gen_npu_gemm(&self);
    } else if (job->length) {
        emit_random_program(&self);
    } else {
        profile chosen = profile_of(job->seed);
        lockstep_case_set_timing(job->target, chosen.timing);
        self.length = chosen.length;
        chosen.emit(&self);
    }
    return NULL;
}

static const char *const kernel_names[] = {"gemm", NULL};
const lockstep_generator generator_npu = {generate, .workloads = kernel_names,
                                          .profile = profile_name};
