// Divides TMEM and DRAM, and gives DRAM its first contents.
#include <inttypes.h>
#include <stdlib.h>

#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum {
    FEWEST_TMEM_WORDS = 64,
    FEWEST_DRAM_BLOCKS = 64,
    FEWEST_DRAM_BYTES = 2048,
    FAR_BYTES = 160 << 10,    // Holds DSTEP's largest count of rows.
    HIGHEST_BASE = 512 << 10, // A case's file holds DRAM from address 0.
    LARGE_ARENA_WORDS = 96 << 10,
    RAW_RUN_WORDS = 32
};

static uint64_t somewhere(rng *random, uint64_t highest) {
    uint32_t roll = rng_below(random, 3);
    return roll == 0 ? 0 : roll == 1 ? highest : rng_below(random, (uint32_t)highest + 1);
}

static void plan_tmem(program_plan *plan) {
    uint64_t whole = plan->config.tmem_words, block = larger(plan->config.block_size, 32);
    // A small arena is dense in dependences; a large one has room for the largest shapes.
    uint64_t clean = block * 16 << rng_below(plan->random, 2);
    if (rng_percent(plan->random, plan->job->hole_count ? 50 : 15))
        clean = block * larger(48, smaller(plan->config.act_blocks, 256));
    if (plan->profile == PROFILE_LARGE)
        clean = LARGE_ARENA_WORDS;
    clean = smaller(clean, whole - whole / 5);
    uint64_t raw = smaller(smaller(clean / 4, 8 * block), whole - clean);
    uint64_t first = somewhere(plan->random, whole - clean - raw);
    plan->layout.tmem = (arena){{first, clean}, {first + clean, raw}};
}

// Up to `size` bytes from `*next` on, in whole blocks, but at most `share` 16ths of DRAM.
static span take(const program_plan *plan, uint64_t *next, uint64_t size, uint64_t share) {
    uint64_t block = plan->config.block_size, most = plan->config.dram_bytes * share / 16;
    span taken = {*next, smaller(round_up(size, block), most - most % block)};
    *next += taken.size;
    return taken;
}

static void plan_dram(program_plan *plan) {
    memory_layout *layout = &plan->layout;
    uint64_t whole = plan->config.dram_bytes, block = plan->config.block_size;
    uint64_t next = 0, scale = larger(block, 32);
    if (rng_percent(plan->random, 25))
        next = somewhere(plan->random, smaller(whole / 16, HIGHEST_BASE) / block) * block;
    layout->sink = take(plan, &next, block, 1);
    layout->ordinary = take(plan, &next, smaller(4 * layout->tmem.clean.size, FAR_BYTES), 2);
    layout->distributions = take(plan, &next, scale * 4 * 4 * CLEAN_DISTRIBUTIONS, 2);
    layout->distributions.size -= layout->distributions.size % (4 * (uint64_t)CLEAN_DISTRIBUTIONS);
    layout->dram.clean = take(plan, &next, scale * 128, 1);
    layout->dram.raw = take(plan, &next, scale * 128, 1);
    uint64_t instructions = smaller(plan->length + 64, MOST_STATIC_INSTRUCTIONS);
    layout->code = take(plan, &next, instructions * 2 * INSTRUCTION_BYTES, 3);

    uint64_t far = smaller(FAR_BYTES, whole / 8) / (2 * block) * block;
    uint64_t top = whole - whole % block;
    layout->far_dram = (arena){{top - 2 * far, far}, {top - far, far}};
    layout->constants = (span){next, layout->far_dram.clean.first - next};
}

bool gen_plan_layout(program_plan *plan, failure *why) {
    uint64_t fewest_bytes =
        larger(FEWEST_DRAM_BYTES, (uint64_t)FEWEST_DRAM_BLOCKS * plan->config.block_size);
    if (plan->config.tmem_words < FEWEST_TMEM_WORDS)
        return fail(why, "the generator needs TMEM_WORDS of at least %d", FEWEST_TMEM_WORDS);
    if (plan->config.dram_bytes < fewest_bytes)
        return fail(why, "the generator needs DRAM_BYTES of at least %" PRIu64, fewest_bytes);
    plan_tmem(plan);
    plan_dram(plan);
    return true;
}

static void fill_span(builder *self, span at, value_distribution distribution) {
    uint32_t *values = allocate_zeroed(at.size / 4 + 1, sizeof *values);
    gen_values(self->plan->random, distribution, values, at.size / 4);
    lockstep_case_fill_dram(self->plan->job->target, self->slice, at.first, values, at.size);
    free(values);
}

void gen_fill_dram(builder *self) {
    const memory_layout *layout = &self->plan->layout;
    fill_span(self, layout->ordinary, VALUES_ORDINARY);
    fill_span(self, layout->dram.clean, VALUES_ORDINARY);
    uint64_t run = layout->distributions.size / CLEAN_DISTRIBUTIONS;
    for (value_distribution distribution = 0; distribution < CLEAN_DISTRIBUTIONS; distribution++)
        fill_span(self, (span){layout->distributions.first + distribution * run, run},
                  distribution);

    span raw = layout->dram.raw;
    run = 4 * (uint64_t)RAW_RUN_WORDS;
    for (uint64_t done = 0; done < raw.size; done += run)
        fill_span(self, (span){raw.first + done, smaller(run, raw.size - done)},
                  chance(self, 50) ? VALUES_BYTES
                                   : between(self, VALUES_ODD_NAN, VALUES_EXTREME_BYTES));
}
