#include <string.h>

#include "harness/gen/tests/generated.h"
#include "harness/include/lockstep_stimulus.h"
#include "harness/isa/npu/open_points.h"
#include "harness/support/rng.h"

typedef struct {
    write_digest results;
    rng junk;
    bool scrambles; // Gives all state other values after each reset.
    size_t runs_seen;
    uint64_t ignored, nonzero_computations, wraps;
    int64_t first_lane;
} watcher;

static void scramble(watcher *self, machine *model, unsigned space, size_t count, uint64_t mask) {
    for (size_t address = 0; address < count; address++) {
        uint64_t value = rng_next(&self->junk) & mask;
        assert_true(machine_write(model, 0, space, address, 1, &value));
    }
}

static bool before(void *context, const model_step *step) {
    watcher *self = context;
    if (self->scrambles && step->run >= self->runs_seen) {
        scramble(self, step->model, LOCKSTEP_NPU_WEIGHT, 512, 0xffff);
        scramble(self, step->model, LOCKSTEP_NPU_ACTIVATION, NPU_LANES, 0xffff);
        scramble(self, step->model, LOCKSTEP_NPU_ACC, NPU_LANES, 0xffffffffff);
        scramble(self, step->model, LOCKSTEP_NPU_BANK, 1, 1);
        scramble(self, step->model, LOCKSTEP_NPU_PRECISION, 1, 1);
    }
    self->runs_seen = step->run + 1;
    return true;
}

static bool after(void *context, const model_step *step) {
    watcher *self = context;
    unsigned command = npu_command(step->instruction->words[0]);
    self->ignored += command == NPU_RESERVED;
    if (command == NPU_COMPUTE || command == NPU_COMPUTE_ACC) {
        uint64_t bits = 0;
        machine_read(step->model, 0, LOCKSTEP_NPU_ACC, 0, 1, &bits);
        int64_t lane = (int64_t)(bits << 16) >> 16;
        self->nonzero_computations += lane != 0;
        self->wraps += command == NPU_COMPUTE_ACC && self->first_lane - lane > 1LL << 47;
        self->first_lane = lane;
    }
    return digest_writes(&self->results, step);
}

static watcher watch(gen_options options, bool scrambles) {
    test_case *made = generate(&isa_npu, "{}", options);
    watcher seen = {.results.spaces = 1 << LOCKSTEP_NPU_RESULT | 1 << LOCKSTEP_NPU_ACC,
                    .scrambles = scrambles};
    uint64_t executed = run_legal(made, (model_visitor){before, after, &seen});
    assert_true(options.length ? executed == options.length : executed >= LOCKSTEP_DEFAULT_LENGTH);
    assert_in_range(compressed_size(made), 1, 300000);
    case_destroy(made);
    return seen;
}

static void portable_programs_compute_without_relying_on_reset_values(void **state) {
    (void)state;
    size_t resets = 0, computing = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        gen_options options = {seed, seed % 10 ? 0 : 3000, .portable = true};
        watcher plain = watch(options, false);
        assert_int_equal(plain.results.checksum, watch(options, true).results.checksum);
        assert_int_equal(plain.ignored, 0);
        computing += plain.nonzero_computations > 0;
        resets += plain.runs_seen - 1;
    }
    assert_true(resets > 20 && computing > 95);
}

static void other_programs_use_reset_values_and_ignored_words(void **state) {
    (void)state;
    unsigned dependent = 0, ignoring = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        watcher plain = watch((gen_options){.seed = seed}, false);
        dependent +=
            plain.results.checksum != watch((gen_options){.seed = seed}, true).results.checksum;
        ignoring += plain.ignored > 0;
    }
    assert_true(dependent > 15 && ignoring > 15);
}

static void long_programs_wrap_the_accumulator_unless_portable(void **state) {
    (void)state;
    assert_true(watch((gen_options){.length = 1000000}, false).wraps > 0);
    assert_int_equal(watch((gen_options){.length = 300000, .portable = true}, false).wraps, 0);
}

static void programs_rely_on_what_is_promised_and_on_no_more(void **state) {
    (void)state;
    for (unsigned promised = 1; promised < OPEN_WRAP_AROUND; promised <<= 1) {
        unsigned used = 0;
        for (uint64_t seed = 0; seed < 31; seed++) {
            test_case *made =
                generate(&isa_npu, "{}", (gen_options){seed, .portable = true, promised});
            used |= npu_relies_on(made);
            case_destroy(made);
        }
        assert_int_equal(used, promised & ~(unsigned)OPEN_RESET_BANK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_programs_compute_without_relying_on_reset_values),
        cmocka_unit_test(programs_rely_on_what_is_promised_and_on_no_more),
        cmocka_unit_test(other_programs_use_reset_values_and_ignored_words),
        cmocka_unit_test(long_programs_wrap_the_accumulator_unless_portable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
