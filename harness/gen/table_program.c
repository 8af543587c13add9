#include "harness/gen/table_program.h"

#include <stdlib.h>
#include <string.h>

#include "harness/isa/table.h"
#include "harness/support/numbers.h"
#include "harness/support/rng.h"
#include "sim/support/alloc.h"

enum {
    MOST_REFUSALS = 2000,
    LONG_LENGTH = 4000,
    FILLED_DRAM_BYTES = 16 << 10,
    BUSY_ADDRESSES = 24
};

static uint64_t below(rng *random, uint64_t bound) {
    return rng_next(random) % bound;
}

// Of any size, so that small numbers and every high bit are both common.
static uint64_t any_magnitude(rng *random, uint64_t most) {
    return below(random, (most >> below(random, 64 - (unsigned)__builtin_clzll(most | 1))) + 1);
}

// In steps from the least. One seed's addresses gather in one place, which makes dependences.
static uint64_t draw_steps(const lockstep_generation *job, const lockstep_operand *operand,
                           value_range range, rng *random) {
    uint64_t last = (uint64_t)((range.most - range.least) / range.step);
    uint64_t zero = range.least < 0 ? smaller((uint64_t)(-range.least / range.step), last) : 0;
    uint32_t roll = rng_below(random, 100);
    if (operand->kind == LOCKSTEP_FLAG || operand->kind == LOCKSTEP_CHOICE)
        return below(random, last + 1);
    if (operand->kind == LOCKSTEP_COUNT)
        return roll < 3    ? last
               : roll < 15 ? any_magnitude(random, last)
                           : below(random, smaller(last, 8) + 1);
    if (roll < 16)
        return roll % 2 ? last : 0;
    if (operand->kind == LOCKSTEP_ADDRESS && roll < 85) {
        uint64_t width = smaller(last + 1, BUSY_ADDRESSES);
        return below(&(rng){job->seed + operand->space}, last + 2 - width) + below(random, width);
    }
    if (roll < 28 && zero)
        return smaller(zero - 1 + below(random, 3), last);
    if (roll < 50 && last > UINT8_MAX)
        return roll % 2 && zero ? zero - any_magnitude(random, zero)
                                : zero + any_magnitude(random, last - zero);
    return below(random, last + 1);
}

static uint32_t draw_fp32(rng *random) {
    static const uint32_t special[] = {0, 0x00800000, 0x3f800000, 0x7f7fffff, 0x7f800000};
    uint32_t bits = (uint32_t)rng_next(random), sign = bits & 0x80000000;
    if (rng_percent(random, 15))
        return sign | special[rng_below(random, COUNT_OF(special))];
    return (bits & 0x807fffff) | rng_between(random, 120, 134) << 23;
}

static uint32_t draw_value(const lockstep_generation *job, const lockstep_operand *operand,
                           rng *random) {
    if (operand->kind == LOCKSTEP_FP32)
        return draw_fp32(random);
    value_range range = operand_range(job->scope.config, operand);
    if (operand->kind == LOCKSTEP_COUNT && job->scope.no_zero_counts && !range.least && range.most)
        range.least = range.step;
    int64_t value = range.least + (int64_t)draw_steps(job, operand, range, random) * range.step;
    while (operand->choices && !*operand->choices[value] && value > range.least)
        value--;
    return (uint32_t)value;
}

void lockstep_draw(const lockstep_generation *job, const lockstep_form *form, uint64_t *state,
                   uint32_t words[LOCKSTEP_MAX_WORDS]) {
    rng random = {*state};
    form_default_words(form, words);
    for (const lockstep_operand *operand = form->operands; operand->name; operand++) {
        bit_field_set(words, operand->field, draw_value(job, operand, &random));
        if (operand->base && rng_percent(&random, 30))
            bit_field_set(words, operand->base, (uint32_t)rng_next(&random));
    }
    *state = random.state;
}

const lockstep_bin *lockstep_pick_hole(const lockstep_generation *job, uint64_t *state) {
    rng random = {*state};
    const lockstep_bin *hole = job->hole_count && rng_percent(&random, 35)
                                   ? &job->holes[rng_below(&random, job->hole_count)]
                                   : NULL;
    *state = random.state;
    return hole;
}

typedef struct {
    const lockstep_generation *job;
    const isa *set;
    rng random;
    machine *model;
    uint64_t *weights, total_weight; // By form.
    const lockstep_form *repeated;
    unsigned repeats_left, refusals;
} drawer;

// Each seed favours some forms over others.
static drawer start_drawer(const lockstep_generation *job) {
    static const uint8_t favours[] = {1, 3, 3, 3, 3, 9};
    drawer self = {job, job->target->isa, .random = {~job->seed}};
    self.weights = allocate_zeroed(self.set->form_count + 1, sizeof *self.weights);
    for (unsigned i = 0; i < self.set->form_count; i++) {
        const lockstep_form *form = &self.set->forms[i];
        if (form_is_added(self.set, form) && form->role == ROLE_PLAIN)
            self.total_weight += self.weights[i] =
                larger(form->weight, 1) * favours[below(&self.random, COUNT_OF(favours))];
    }
    return self;
}

static bool finish(drawer *self, bool is_good, failure *why) {
    if (self->model && machine_error(self->model))
        is_good = fail(why, "%s", machine_error(self->model));
    machine_destroy(self->model);
    free(self->weights);
    return is_good;
}

static const lockstep_form *choose_form(drawer *self) {
    if (self->repeats_left) {
        self->repeats_left--;
        return self->repeated;
    }
    size_t chosen = 0;
    for (uint64_t roll = below(&self->random, self->total_weight); roll >= self->weights[chosen];
         chosen++)
        roll -= self->weights[chosen];
    // A run of one instruction fills queues and overflows counters.
    if (rng_percent(&self->random, 3))
        self->repeats_left = (unsigned)any_magnitude(&self->random, self->job->length / 8);
    return self->repeated = &self->set->forms[chosen];
}

static void draw_instruction(drawer *self, uint32_t words[ISA_MAX_WORDS]) {
    const lockstep_bin *hole = lockstep_pick_hole(self->job, &self->random.state);
    if (hole && !(hole->form && self->weights[hole->form - self->set->forms]))
        hole = NULL;
    lockstep_draw(self->job, hole ? hole->form : choose_form(self), &self->random.state, words);
    for (unsigned i = 0; hole && i < ISA_MAX_WORDS; i++)
        words[i] = (words[i] & ~hole->mask[i]) | (hole->words[i] & hole->mask[i]);
}

// Whether it is legal, and so stays. A model that has its own `fetch` cannot try a growing program.
static bool offer(drawer *self, unsigned slice, const uint32_t *words) {
    test_case *target = self->job->target;
    case_append_words(target, slice, words, self->set->instruction_words);
    if (!self->model || (!machine_unsupported(self->model, slice) &&
                         machine_step(self->model, slice, NULL) == STEP_DONE))
        return true;
    target->slices[slice].word_count -= self->set->instruction_words;
    return false;
}

static bool add_instruction(drawer *self, unsigned slice, failure *why) {
    uint32_t words[ISA_MAX_WORDS];
    for (unsigned tries = 0; tries < MOST_REFUSALS; tries++) {
        draw_instruction(self, words);
        if (offer(self, slice, words))
            return true;
        self->repeats_left = 0;
        if (machine_error(self->model))
            break;
    }
    return fail(why,
                "the model of %s refuses every random instruction; the last: %s. Narrow the "
                "operands' ranges in its table",
                self->set->name, machine_fault_rule(self->model, slice));
}

static bool has_not_jumped(const drawer *self, unsigned slice, failure *why) {
    const case_slice *program = &self->job->target->slices[slice];
    size_t width = self->set->instruction_words;
    instruction next;
    if (!self->model)
        return true;
    machine_fetch(self->model, slice, &next);
    return next.pc == program->word_count / width ||
           fail(why,
                "%s jumps, so random programs cannot hold it: mark its form is_never_drawn, or "
                "give %s a generator",
                isa_mnemonic(self->set, program->words + program->word_count - width),
                self->set->name);
}

static void fill_dram(drawer *self, unsigned slice) {
    test_case *target = self->job->target;
    if (self->set->host_space == ISA_NO_SPACE)
        return;
    uint64_t size = isa_extent(&target->config, self->set->host_space).columns;
    for (uint64_t at = 0; at + 4 <= smaller(size, FILLED_DRAM_BYTES); at += 4)
        lockstep_case_fill_dram(target, slice, at, &(uint64_t){rng_next(&self->random)}, 4);
}

// Two primes, since a shard of a night takes every Nth seed.
const char *table_program_profile(uint64_t seed) {
    return seed % 17 == 16 ? "long" : seed % 19 == 18 ? "long-waits" : "short";
}

bool table_program_generate(const lockstep_generation *asked, failure *why) {
    lockstep_generation job = *asked;
    const char *profile = job.length ? "" : table_program_profile(job.seed);
    if (!job.length)
        job.length = strcmp(profile, "long") == 0 ? LONG_LENGTH : LOCKSTEP_DEFAULT_LENGTH;
    lockstep_case_set_timing(job.target, profile);
    drawer self = start_drawer(&job);
    bool is_good =
        self.total_weight || fail(why,
                                  "%s has no table of instructions to draw programs from; give it "
                                  "`forms` in C or @instruction in Python, "
                                  "or run cases of your own",
                                  self.set->reference);
    for (unsigned slice = 0; slice < job.target->slice_count; slice++)
        fill_dram(&self, slice);
    self.model = self.set->own->fetch ? NULL : machine_create(job.target);
    for (unsigned slice = 0; is_good && slice < job.target->slice_count; slice++) {
        uint32_t halt[ISA_MAX_WORDS];
        bool halts = isa_make_halt(self.set, halt);
        for (uint64_t done = halts; is_good && done < job.length; done++)
            is_good = add_instruction(&self, slice, why) && has_not_jumped(&self, slice, why);
        if (halts)
            case_append_words(job.target, slice, halt, self.set->instruction_words);
    }
    return finish(&self, is_good, why);
}

// They take the place of others where that keeps the length that was asked for. A run of one word
// is there to reach some limit, so nothing goes within it.
bool table_program_mix_in(const lockstep_generation *job, const test_case *plain, failure *why) {
    static const uint32_t percents[] = {1, 4, 8, 20};
    drawer self = start_drawer(job);
    uint32_t percent = percents[below(&self.random, COUNT_OF(percents))], words[ISA_MAX_WORDS];
    test_case *target = job->target;
    size_t width = self.set->instruction_words, count;
    size_t room =
        job->length && job->workload == LOCKSTEP_NO_WORKLOAD ? plain->slices->word_count : SIZE_MAX;
    target->timing.profile = plain->timing.profile;
    self.model = machine_create(target);
    for (size_t run = 0; run < plain->run_count && target->slices->word_count < room; run++) {
        const uint32_t *program = case_program(plain, run, 0, &count);
        if (run) {
            case_add_run(target);
            machine_start_run(self.model, 0, run);
        }
        for (size_t at = 0; at < count && target->slices->word_count < room; at += width) {
            offer(&self, 0, program + at);
            bool is_within_run = at + width < count &&
                                 !memcmp(program + at, program + at + width, width * sizeof *words);
            for (uint32_t chance = is_within_run ? 0 : percent;
                 self.total_weight && target->slices->word_count < room &&
                 rng_percent(&self.random, chance);
                 chance = 25) {
                draw_instruction(&self, words);
                offer(&self, 0, words);
            }
        }
    }
    return finish(&self, true, why);
}
