// WAITW and the host.
#include "harness/checker/tests/scenario.h"

#define WAITING "1 0 issue 0 0; 2 0 issue 1 1; 3 0 issue 2 2; 3 0 done 2; 4 0 start 0 0;"
#define FINISH "30090 0 halt; 30090 0 end;"

// The flag is DRAM byte 64 and the data byte 128.
static scenario wait_then_load(const char *events) {
    return (scenario){
        {{WAIT_NOT_ZERO(64, 0), LD(128, 1, 1), HALT}}, {{30000, 128, 7}, {30010, 64, 1}}, events};
}

#define HOST_WRITES "30000 0 host 128 00000007; 30010 0 host 64 00000001;"
#define WAIT_ENDS "30020 0 tmem 0 0 00000001; 30022 0 done 0;"

static void a_long_wait_for_the_host_is_no_hang(void **state) {
    (void)state;
    scenario run =
        wait_then_load(WAITING HOST_WRITES WAIT_ENDS
                       "30030 0 start 1 0; 30031 0 tmem 0 1 00000007; 30033 0 done 1;" FINISH);
    assert_verdict(&run, "pass");
}

static void a_load_that_overtakes_its_wait_is_wrong(void **state) {
    (void)state;
    scenario run = wait_then_load(
        WAITING "5 0 start 1 0; 6 0 tmem 0 1 00000000; 8 0 done 1;" HOST_WRITES WAIT_ENDS FINISH);
    json_decref(assert_blamed(&run, "value", 0, 1));
}

static void a_wait_that_does_not_wait_is_wrong(void **state) {
    (void)state;
    scenario run = wait_then_load(WAITING "6 0 tmem 0 0 00000000; 8 0 done 0; 9 0 end;");
    json_decref(assert_blamed(&run, "value", 0, 0));
}

static void a_satisfied_wait_that_never_ends_is_a_hang(void **state) {
    (void)state;
    scenario run = wait_then_load(WAITING HOST_WRITES "50000 0 end;");
    json_decref(assert_blamed(&run, "hang", 0, 0));
}

static void a_wait_that_nothing_satisfies_is_illegal(void **state) {
    (void)state;
    scenario run = wait_then_load(WAITING "50000 0 end;");
    run.host_writes[0].cycle = 0;
    assert_verdict(&run, "illegal");
}

static scenario two_flags(const char *events) {
    return (scenario){{{WAIT_NOT_ZERO(64, 0), HALT}}, {{5, 64, 1}, {7, 64, 2}}, events};
}

#define TWO_FLAGS(start, returned)                                                                 \
    "1 0 issue 0 0; 2 0 issue 1 1; 2 0 done 1;" start "12 0 tmem 0 0 " returned "; 14 0 done 0;"   \
    "20 0 halt; 20 0 end;"
#define EARLY "3 0 start 0 0; 5 0 host 64 00000001; 7 0 host 64 00000002;"
#define LATE "5 0 host 64 00000001; 7 0 host 64 00000002; 9 0 start 0 0;"

static void a_wait_may_return_any_value_held_while_it_ran(void **state) {
    (void)state;
    scenario first = two_flags(TWO_FLAGS(EARLY, "00000001"));
    scenario second = two_flags(TWO_FLAGS(EARLY, "00000002"));
    scenario never_held = two_flags(TWO_FLAGS(EARLY, "00000003"));
    scenario gone_by_then = two_flags(TWO_FLAGS(LATE, "00000001"));
    assert_verdict(&first, "pass");
    assert_verdict(&second, "pass");
    json_decref(assert_blamed(&never_held, "value", 0, 0));
    json_decref(assert_blamed(&gone_by_then, "value", 0, 0));
}

static void reading_host_data_with_no_wait_is_illegal(void **state) {
    (void)state;
    assert_verdict(
        &(scenario){{{LD(128, 1, 1), HALT}},
                    {{2, 128, 7}},
                    "1 0 issue 0 0; 2 0 host 128 00000007; 2 0 issue 1 1; 2 0 done 1;"
                    "3 0 start 0 0; 4 0 tmem 0 1 00000007; 6 0 done 0; 7 0 halt; 7 0 end;"},
        "illegal");
}

static void a_slice_may_halt_while_another_still_waits(void **state) {
    (void)state;
    assert_verdict(
        &(scenario){{{WAIT_NOT_ZERO(64, 0), BAR, HALT}, {BAR, HALT}},
                    {{50, 64, 1}},
                    WAITING
                    "5 1 issue 0 0; 6 1 issue 1 1; 6 1 done 1; 7 0 start 1 4; 7 1 start 0 4;"
                    "8 0 done 1; 8 1 done 0; 9 1 halt; 50 0 host 64 00000001;"
                    "60 0 tmem 0 0 00000001; 62 0 done 0; 63 0 halt; 63 0 end;"},
        "pass");
}

// The fill's done queues behind the HALT's, which the paused model has not reached.
#define FILL_THEN_WAIT(value)                                                                      \
    "1 0 issue 0 0; 2 0 issue 1 1; 3 0 issue 2 2; 3 0 done 2; 4 0 start 0 3; 5 0 start 1 0; 6 0 "  \
    "tmem 3 8 " value "; 7 0 done 0;"

static void a_timeout_is_judged_after_what_came_before_it(void **state) {
    (void)state;
    scenario run = {{{FILL(8, 1, 0), WORDS(0x01000007, 64, 0, 0, 0xffffffff, 16, 100), HALT}},
                    .events = FILL_THEN_WAIT("00000000") "50000 0 end;"};
    assert_verdict(&run, "illegal");
    run.events = FILL_THEN_WAIT("00000001") "200 0 error; 200 0 end;";
    json_decref(assert_blamed(&run, "value", 0, 0));
}

static void an_older_store_lands_on_top_of_a_host_write(void **state) {
    (void)state;
    assert_verdict(
        &(scenario){{{ST(128, 8, 1), WAIT_NOT_ZERO(64, 0), LD(128, 1, 1), HALT}},
                    {{1, 128, 7}, {2, 64, 1}},
                    "1 0 host 128 00000007; 2 0 host 64 00000001; 3 0 issue 0 0; 4 0 issue 1 1;"
                    "5 0 issue 2 2; 6 0 start 1 0; 7 0 tmem 0 0 00000001; 8 0 done 1;"
                    "9 0 start 0 0; 10 0 dram 0 128 00000000; 11 0 done 0; 12 0 start 2 0;"
                    "13 0 tmem 0 1 00000000; 14 0 done 2; 15 0 issue 3 3; 15 0 done 3; 16 0 halt; "
                    "16 0 end;"},
        "pass");
}

static void overlapping_waits_may_see_different_values(void **state) {
    (void)state;
    assert_verdict(&(scenario){{{WAIT_NOT_ZERO(64, 0), WAIT_NOT_ZERO(64, 1), HALT}},
                               {{6, 64, 1}, {7, 64, 2}},
                               WAITING "5 0 start 1 0; 6 0 host 64 00000001; 7 0 host 64 00000002;"
                                       "9 0 tmem 0 0 00000002; 10 0 done 0; 11 0 tmem 0 1 "
                                       "00000001; 12 0 done 1; 13 0 halt; 13 0 end;"},
                   "pass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_wait_for_the_host_is_no_hang),
        cmocka_unit_test(a_load_that_overtakes_its_wait_is_wrong),
        cmocka_unit_test(a_wait_that_does_not_wait_is_wrong),
        cmocka_unit_test(a_satisfied_wait_that_never_ends_is_a_hang),
        cmocka_unit_test(a_wait_that_nothing_satisfies_is_illegal),
        cmocka_unit_test(a_wait_may_return_any_value_held_while_it_ran),
        cmocka_unit_test(reading_host_data_with_no_wait_is_illegal),
        cmocka_unit_test(a_slice_may_halt_while_another_still_waits),
        cmocka_unit_test(a_timeout_is_judged_after_what_came_before_it),
        cmocka_unit_test(an_older_store_lands_on_top_of_a_host_write),
        cmocka_unit_test(overlapping_waits_may_see_different_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
