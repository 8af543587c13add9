// Halts, hangs, errors, and runs that prove nothing.
#include "harness/checker/tests/scenario.h"

#define ISSUED "1 0 issue 0 0; 2 0 issue 1 1; 2 0 reg 1 1 00000005; 2 0 done 1; 3 0 start 0 0;"
#define LOADED ISSUED "4 0 tmem 0 0 00000000; 5 0 done 0;"

static scenario with_events(const char *events) {
    return (scenario){{{LD(0, 0, 1), LI(1, 5), HALT}}, .events = events};
}

static void expect_blamed(const char *events, const char *kind, uint64_t index) {
    scenario run = with_events(events);
    json_decref(assert_blamed(&run, kind, 0, index));
}

static void expect_verdict(const char *events, const char *verdict) {
    scenario run = with_events(events);
    assert_verdict(&run, verdict);
}

static void control_goes_wrong(void **state) {
    (void)state;
    expect_blamed("1 0 issue 0 0; 2 0 issue 1 2; 2 0 done 1; 3 0 start 0 0; 4 0 tmem 0 0 00000000;"
                  "5 0 done 0; 6 0 halt; 6 0 end;",
                  "control", 1);
    // What the wrong instruction writes is not held against an older one on its unit.
    expect_blamed(
        "1 0 issue 0 0; 2 0 issue 1 0; 3 0 start 0 0; 3 0 start 1 0; 4 0 tmem 0 0 00000000;"
        "5 0 tmem 0 0 00000001 00000001; 6 0 done 0; 7 0 end;",
        "control", 1);
    expect_blamed(LOADED "6 0 halt; 6 0 end;", "control", 2);
    expect_blamed(LOADED "6 0 issue 2 2; 6 0 done 2; 7 0 issue 3 1; 9 0 end;", "control", 3);
}

static void silence_is_a_hang_only_when_long_enough(void **state) {
    (void)state;
    expect_blamed(ISSUED "10003 0 end;", "hang", 0);
    expect_verdict(ISSUED "10002 0 end;", "incomplete");
    expect_blamed(ISSUED "20000 0 tmem 0 0 00000000; 20001 0 done 0; 20002 0 end;", "hang", 0);
}

static void an_error_or_a_death_blames_the_oldest(void **state) {
    (void)state;
    expect_blamed(ISSUED "4 0 error; 4 0 end;", "protocol", 0);
    expect_blamed(ISSUED "4 0 end \"killed\";", "protocol", 0);
    expect_blamed(LOADED "6 0 done 0; 7 0 end;", "protocol", 2);
}

static void a_held_finding_outlives_the_rtl(void **state) {
    (void)state;
#define HELD "1 0 issue 0 0; 2 0 issue 1 1; 2 0 reg 1 1 00000004; 2 0 done 1; 3 0 start 0 0;"
    expect_blamed(HELD "4 0 error; 4 0 end;", "value", 1);
    expect_blamed(HELD "4 0 end \"killed\";", "value", 1);
    expect_blamed(HELD, "value", 1);
}

static void an_unfinished_run_never_passes(void **state) {
    (void)state;
    expect_verdict(LOADED "6 0 issue 2 2; 6 0 done 2; 7 0 halt; 7 0 end;", "pass");
    expect_verdict(LOADED "6 0 issue 2 2; 6 0 done 2; 7 0 halt;", "incomplete");
    expect_verdict(LOADED "6 0 issue 2 2; 6 0 done 2; 7 0 end;", "incomplete");
    expect_verdict("7 0 end;", "incomplete");
}

static void an_illegal_program_is_not_the_rtls_fault(void **state) {
    (void)state;
    assert_verdict(&(scenario){{{LD(2, 0, 1), HALT}}, .events = "1 0 issue 0 0; 9 0 end;"},
                   "illegal");
    assert_verdict(&(scenario){{{WORDS(0xee), HALT}}, .events = "1 0 error; 9 0 end;"}, "illegal");
}

static void a_hang_is_not_blamed_on_the_slice_that_waits_for_it(void **state) {
    (void)state;
    scenario run = {
        {{FILL(8, 1, 0), BAR, HALT}, {LD(0, 0, 1), BAR, HALT}},
        .events = "1 0 issue 0 0; 1 1 issue 0 0; 2 0 issue 1 1; 3 0 issue 2 2; 3 0 done 2;"
                  "4 0 start 0 3; 4 1 start 0 0; 5 0 tmem 3 8 00000000; 6 0 done 0; 20000 0 end;"};
    json_decref(assert_blamed(&run, "hang", 1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_goes_wrong),
        cmocka_unit_test(silence_is_a_hang_only_when_long_enough),
        cmocka_unit_test(an_error_or_a_death_blames_the_oldest),
        cmocka_unit_test(a_held_finding_outlives_the_rtl),
        cmocka_unit_test(an_unfinished_run_never_passes),
        cmocka_unit_test(an_illegal_program_is_not_the_rtls_fault),
        cmocka_unit_test(a_hang_is_not_blamed_on_the_slice_that_waits_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
