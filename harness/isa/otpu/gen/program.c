// A whole program: pieces, which loop when it is long, in segments that CHAIN joins.
#include <stdlib.h>
#include <string.h>

#include "harness/isa/otpu/gen/control.h"
#include "harness/isa/otpu/gen/kernels.h"
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum { CHAIN_LENGTH = 3, SMALLEST_ROOM = 12, LONGEST_PIECE = 120, LONG_LENGTH = 3000 };
enum { FEWEST_IMEM_WORDS = (CHAIN_LENGTH + 2) * OTPU_WORDS }; // Room for a loop of one.

// Sizes are in instructions, and are those of the longest slice.
typedef struct {
    program_plan plan;
    builder slices[LOCKSTEP_MAX_SLICES];
    scope all;
    uint64_t segment_size, segment_limit;
    uint64_t code_bytes_left; // For the present segment too, if it is in DRAM.
    uint64_t size_left;
    bool has_chained;
    size_t measured[LOCKSTEP_MAX_SLICES];
} program;

static uint64_t remaining(const program *whole) {
    return whole->plan.length - 1 - whole->slices->now.executed;
}

// What the segment can still take, beside the instructions that end it.
static uint64_t room(const program *whole) {
    return whole->segment_limit - smaller(whole->segment_limit, whole->segment_size + CHAIN_LENGTH);
}

static void measure_growth(program *whole) {
    uint64_t growth = 0;
    for (unsigned i = 0; i < whole->all.count; i++) {
        growth = larger(growth, whole->slices[i].now.code_size - whole->measured[i]);
        whole->measured[i] = whole->slices[i].now.code_size;
    }
    whole->segment_size += growth;
    whole->size_left -= smaller(whole->size_left, growth);
}

static void reset_registers(builder *self) {
    const uint32_t *arguments = self->plan->arguments;
    for (unsigned reg = 0; reg < OTPU_REGISTERS; reg++)
        self->now.registers[reg] = (register_facts){
            .is_known = true, .value = reg < OTPU_ARGUMENTS ? 0 : arguments[reg - OTPU_ARGUMENTS]};
}

// What DRAM has for later segments, if this one grows by `growth` and then ends.
static uint64_t code_bytes_after(const program *whole, uint64_t growth) {
    uint64_t bytes = (whole->segment_size + growth + CHAIN_LENGTH) * INSTRUCTION_BYTES;
    bytes = whole->has_chained ? round_up(bytes, whole->plan.config.block_size) : 0;
    return whole->code_bytes_left - smaller(whole->code_bytes_left, bytes);
}

static bool can_chain(const program *whole) {
    uint64_t smallest = 2 * (uint64_t)SMALLEST_ROOM;
    return code_bytes_after(whole, 0) >= smallest * INSTRUCTION_BYTES &&
           whole->plan.config.imem_words >= smallest * OTPU_WORDS &&
           remaining(whole) > CHAIN_LENGTH;
}

// link_segments() fills in the address and the count.
static void emit_chain(program *whole) {
    whole->code_bytes_left = code_bytes_after(whole, 0);
    for (builder *self = whole->slices; self < whole->slices + whole->all.count; self++) {
        uint8_t address = (uint8_t)between(self, 1, OTPU_REGISTERS - 1);
        uint8_t count = (uint8_t)(address % (OTPU_REGISTERS - 1) + 1);
        gen_emit_li(self, address, 0);
        gen_emit_li(self, count, 0);
        gen_emit(self, (draft){OTPU_HALT, OTPU_HALT_CHAIN, .a.reg = address, .b.reg = count});
        reset_registers(self);
    }
    measure_growth(whole);
    whole->has_chained = true;
    whole->segment_size = 0;
    whole->segment_limit = smaller(whole->plan.config.imem_words / OTPU_WORDS,
                                   whole->code_bytes_left / INSTRUCTION_BYTES);
}

static size_t segment_end(const builder *self, size_t start) {
    while (otpu_get(self->code[start], OTPU_OPCODE) != OTPU_HALT)
        start++;
    return start + 1;
}

static void link_segments(builder *self) {
    lockstep_case *target = self->plan->job->target;
    uint64_t address = self->plan->layout.code.first;
    for (size_t start = 0, end; start < self->now.code_size; start = end) {
        end = segment_end(self, start);
        uint64_t bytes = (end - start) * INSTRUCTION_BYTES;
        uint64_t next = address + (start ? round_up(bytes, self->plan->config.block_size) : 0);
        if (end < self->now.code_size) {
            self->code[end - CHAIN_LENGTH][1] = (uint32_t)next;
            self->code[end - CHAIN_LENGTH + 1][1] = (uint32_t)(segment_end(self, end) - end);
        }
        if (start)
            lockstep_case_fill_dram(target, self->slice, address, self->code[start], bytes);
        else
            lockstep_case_append(target, self->slice, self->code[0], end * OTPU_WORDS);
        address = next;
    }
}

// Returns false when there is no room for another piece.
static bool emit_piece(program *whole) {
    rng *random = whole->plan.random;
    bool is_tight = room(whole) < 2 * (uint64_t)SMALLEST_ROOM;
    if (can_chain(whole) && whole->segment_size && (is_tight || rng_percent(random, 15)))
        emit_chain(whole);
    uint64_t future = larger(
        room(whole), can_chain(whole) ? code_bytes_after(whole, 0) / INSTRUCTION_BYTES / 2 : 0);
    future = smaller(future, whole->size_left);
    if (room(whole) < SMALLEST_ROOM + 4 || future < SMALLEST_ROOM)
        return false;

    uint64_t body =
        smaller(rng_between(random, 20, LONGEST_PIECE), (room(whole) - SMALLEST_ROOM) / 2);
    body = smaller(body, remaining(whole));
    for (unsigned i = 0; i < whole->all.count; i++)
        whole->slices[i].now.skippable = (uint32_t)(body / 6);
    // At this rate the length and the room run out together.
    uint64_t trips =
        smaller(remaining(whole) / future + 1, (remaining(whole) - 1) / larger(body, 1));
    if (remaining(whole) > future && trips > 1)
        gen_loop(whole->all, (uint32_t)trips, (uint32_t)body);
    else
        gen_block(whole->all, (uint32_t)body);
    measure_growth(whole);
    return true;
}

// One loop and its remainder reach any length in little room.
static void emit_rest(program *whole) {
    for (unsigned i = 0; i < whole->all.count; i++)
        whole->slices[i].now.skippable = 0;
    uint64_t body = smaller(larger(room(whole) / 2, 1), LONGEST_PIECE);
    if (remaining(whole) > 2 * body)
        gen_loop(whole->all, (uint32_t)((remaining(whole) - 1) / body), (uint32_t)body);
    gen_block(whole->all, (uint32_t)remaining(whole));
}

// Now and then a kernel, and then values for the arena, so that little is computed on zeros.
static void emit_prologue(program *whole) {
    const memory_layout *layout = &whole->plan.layout;
    uint64_t budget = smaller(remaining(whole), room(whole) / 2);
    if (rng_percent(whole->plan.random, 8))
        gen_try_kernel(whole->slices, whole->all.count, budget);
    measure_growth(whole);
    if (remaining(whole) < 20 || room(whole) < 20)
        return;
    for (builder *self = whole->slices; self < whole->slices + whole->all.count; self++) {
        span clean = layout->tmem.clean, raw = layout->tmem.raw;
        gen_load(self, gen_distribution_span(self, VALUES_ORDINARY, clean.size), clean.first);
        gen_load(self, (span){layout->dram.raw.first, smaller(layout->dram.raw.size, 4 * raw.size)},
                 raw.first);
    }
    measure_growth(whole);
}

static void emit_random_program(program *whole) {
    for (unsigned i = 0; i < whole->all.count; i++)
        gen_fill_dram(&whole->slices[i]);
    if (whole->plan.profile == PROFILE_SWEEP && room(whole) >= LONGEST_PIECE) {
        for (unsigned i = 0; i < whole->all.count; i++)
            gen_delay_sweep(&whole->slices[i]);
        return;
    }
    emit_prologue(whole);
    while (remaining(whole) > CHAIN_LENGTH + 1 && emit_piece(whole))
        continue;
    emit_rest(whole);
}

static void choose_character(program_plan *plan) {
    plan->overlap_percent = rng_between(plan->random, 40, 95);
    plan->fresh_percent = rng_between(plan->random, 5, 25);
    if (plan->profile == PROFILE_CROWDED || plan->profile == PROFILE_SWEEP) {
        plan->overlap_percent = 100;
        plan->fresh_percent = 0;
    }
    plan->awkward_percent = rng_between(plan->random, 25, 85);
    gen_choose_snippet_weights(plan);
    for (unsigned i = 0; i < LOCKSTEP_ARGUMENTS; i++) {
        uint32_t word = (uint32_t)rng_next(plan->random);
        plan->arguments[i] = word >> (i % 2 ? rng_below(plan->random, 32) : 0);
        lockstep_case_set_argument(plan->job->target, i, plan->arguments[i]);
    }
}

static void start_slices(program *whole) {
    const otpu_sizes *config = &whole->plan.config;
    whole->all = (scope){.slices = whole->slices, .count = config->slices};
    whole->segment_limit = config->imem_words / OTPU_WORDS;
    whole->code_bytes_left = whole->plan.layout.code.size;
    // With many slices each gets less, which keeps the case small.
    whole->size_left =
        MOST_STATIC_INSTRUCTIONS / larger(1, config->slices * config->block_size / 128);
    for (unsigned i = 0; i < config->slices; i++) {
        whole->slices[i] = (builder){.plan = &whole->plan, .slice = i, .now.writable = UINT32_MAX};
        reset_registers(&whole->slices[i]);
    }
}

static void finish_slice(builder *self) {
    gen_emit(self, (draft){.opcode = OTPU_HALT});
    link_segments(self);
    for (unsigned i = 0; i < self->now.host_write_count; i++)
        lockstep_case_add_host_write(self->plan->job->target, self->slice, self->host_writes[i]);
}

static bool build(program *whole, failure *why) {
    const lockstep_generation *job = whole->plan.job;
    if (whole->plan.config.imem_words < FEWEST_IMEM_WORDS)
        return fail(why, "the generator needs IMEM_WORDS of at least %d", FEWEST_IMEM_WORDS);
    if (!gen_plan_layout(&whole->plan, why))
        return false;
    choose_character(&whole->plan);
    start_slices(whole);
    if (job->workload == LOCKSTEP_NO_WORKLOAD)
        emit_random_program(whole);
    else if (!gen_kernel_program(whole->slices, whole->all.count, why))
        return false;
    for (unsigned i = 0; i < whole->all.count; i++)
        finish_slice(&whole->slices[i]);
    return true;
}

// The period is prime, since a shard of a night takes every Nth seed.
static program_profile profile_of(uint64_t seed) {
    uint64_t turn = seed % 31;
    return turn == 30   ? PROFILE_LONG
           : turn == 29 ? PROFILE_SWEEP
           : turn >= 25 ? PROFILE_LARGE
           : turn >= 22 ? PROFILE_CROWDED
                        : PROFILE_SHORT;
}

static const char *profile_name(uint64_t seed) {
    static const char *const names[] = {"short", "long", "large", "crowded", "delay-sweep"};
    return names[profile_of(seed)];
}

static const char *generate(const lockstep_generation *job) {
    static failure why;
    rng random = {job->seed};
    program *whole = allocate_zeroed(1, sizeof *whole);
    bool is_free = !job->length && job->workload == LOCKSTEP_NO_WORKLOAD;
    program_profile profile = is_free ? profile_of(job->seed) : PROFILE_SHORT;
    uint64_t usual_length = profile == PROFILE_LONG ? LONG_LENGTH : LOCKSTEP_DEFAULT_LENGTH;
    whole->plan =
        (program_plan){job,
                       &random,
                       job->length ? job->length : usual_length,
                       profile,
                       .config = sizes_of(job->scope.config),
                       .addresses_wrap = lockstep_config_get(job->scope.config, "AW", 32) == 32};
    bool is_built = build(whole, &why);
    for (unsigned i = 0; i < whole->all.count; i++)
        free(whole->slices[i].code);
    free(whole);
    return is_built ? NULL : why.message;
}

static const char *const optional_hardware[] = {"PAIR", "DSTEP", "STREAM", NULL};
const lockstep_generator generator_otpu = {generate, 1000000000, kernel_names, optional_hardware,
                                           profile_name};
