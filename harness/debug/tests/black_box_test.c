#include <stdlib.h>

#include "harness/debug/black_box/search.h"
#include "harness/debug/tests/fixtures.h"
#include "sim/support/alloc.h"

enum { LENGTH = 1000, PERIOD = 100 };

// Prefixes fail within `masked` and from `lasting` on, and cannot be built within `unfit`.
typedef struct {
    uint64_t masked[2], lasting, unfit[2];
    bool was_run[LENGTH + 1];
} imagined_design;

static prefix_run run_imagined(void *context, uint64_t length) {
    imagined_design *self = context;
    prefix_run run = {.verdict = PREFIX_PASSED, .length = length};
    if (length >= self->unfit[0] && length < self->unfit[1])
        return (prefix_run){.verdict = PREFIX_UNFIT, .length = length};
    assert_false(self->was_run[length]);
    self->was_run[length] = true;
    if ((length >= self->masked[0] && length < self->masked[1]) || length >= self->lasting)
        run.verdict = PREFIX_DIFFERED;
    return run;
}

static search_outcome search(imagined_design design_under_test) {
    uint64_t lengths[LENGTH / PERIOD];
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        lengths[i] = (i + 1) * PERIOD;
    checkpoints plan = {.lengths = lengths, .count = COUNT_OF(lengths), .certain_length = LENGTH};
    return search_prefixes(&plan, 0, run_imagined, &design_under_test);
}

static void every_boundary_is_found_and_verified(void **state) {
    (void)state;
    for (uint64_t first = 1; first <= LENGTH; first++) {
        search_outcome found = search((imagined_design){.lasting = first});
        assert_int_equal(found.failing.length, first);
        assert_int_equal(found.passing.length, first - 1);
        assert_int_equal(found.clean_length, first - 1);
        assert_in_range(found.runs, 2, 12 + first / PERIOD);
    }
}

static void an_overwritten_failure_is_found_before_a_lasting_one(void **state) {
    (void)state;
    assert_int_equal(search((imagined_design){.masked = {297, 301}, .lasting = 800}).failing.length,
                     297);
    search_outcome found = search((imagined_design){.masked = {297, 301}, .lasting = LENGTH + 1});
    assert_int_equal(found.failing.length, 297);
    assert_int_equal(found.whole.verdict, PREFIX_PASSED);
}

static void a_right_design_is_proven_to_the_end(void **state) {
    (void)state;
    search_outcome found = search((imagined_design){.lasting = LENGTH + 1});
    assert_false(found.has_failure);
    assert_int_equal(found.clean_length, LENGTH);
}

static void prefixes_that_do_not_fit_leave_a_gap_in_the_proof(void **state) {
    (void)state;
    search_outcome found = search((imagined_design){.lasting = 510, .unfit = {490, 520}});
    assert_int_equal(found.passing.length, 489);
    assert_int_equal(found.failing.length, 520);
    found = search((imagined_design){.lasting = 810, .unfit = {490, 520}});
    assert_int_equal(found.failing.length, 810);
    assert_int_equal(found.clean_length, 400);
}

static void a_design_that_always_fails_has_no_passing_prefix(void **state) {
    (void)state;
    search_outcome found = search((imagined_design){.lasting = 0});
    assert_true(found.has_failure && !found.has_passing);
}

static void a_checkpoint_comes_before_each_overwrite(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_otpu, NULL,
                                       "LD dst=0 words=4; LD dst=4 words=4; LD dst=3 words=1;"
                                       "LD dst=0 words=1; ST words=1; ST words=1; HALT;");
    checkpoints plan = checkpoints_of(source, LENGTH);
    assert_int_equal(plan.count, 3);
    assert_memory_equal(plan.lengths, ((uint64_t[]){2, 5, 7}), 3 * sizeof(uint64_t));
    free(plan.lengths);
    case_destroy(source);
}

static void a_wait_with_two_answers_ends_what_is_certain(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_otpu, NULL, "NOP; WAITW src=0x200 ge value=1; HALT;");
    for (uint32_t value = 1; value <= 2; value++) {
        case_add_host_write(source, 0, (lockstep_host_write){100, 0x200, value});
        checkpoints plan = checkpoints_of(source, LENGTH);
        assert_int_equal(plan.certain_length, value == 1 ? 3 : 1);
        free(plan.lengths);
    }
    case_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_boundary_is_found_and_verified),
        cmocka_unit_test(an_overwritten_failure_is_found_before_a_lasting_one),
        cmocka_unit_test(a_right_design_is_proven_to_the_end),
        cmocka_unit_test(prefixes_that_do_not_fit_leave_a_gap_in_the_proof),
        cmocka_unit_test(a_design_that_always_fails_has_no_passing_prefix),
        cmocka_unit_test(a_checkpoint_comes_before_each_overwrite),
        cmocka_unit_test(a_wait_with_two_answers_ends_what_is_certain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
