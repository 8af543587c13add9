// Who gets a write, and who is blamed for a wrong one.
#include <string.h>

#include "harness/checker/tests/scenario.h"

#define ISSUE_THREE "1 0 issue 0 0; 2 0 issue 1 1; 3 0 issue 2 2; 3 0 done 2;"
#define FINISH "90 0 halt; 90 0 end;"

static scenario load_then_fill(const char *events) {
    return (scenario){{{LD(0, 8, 2), FILL(9, 2, 0x3f800000), HALT}}, .events = events};
}

static void finishing_out_of_order_passes(void **state) {
    (void)state;
    json_t *result = scenario_result(&(scenario){
        {{LD(0, 0, 2), FILL(9, 2, 0x3f800000), HALT}},
        .events = ISSUE_THREE "4 0 start 0 0; 4 0 start 1 3; 5 0 tmem 3 9 3f800000 3f800000;"
                              "6 0 done 1; 7 0 tmem 0 0 00000000 00000000; 8 0 done 0;" FINISH});
    assert_string_equal(get_text(result, "verdict"), "pass");
    assert_int_equal(get_number(result, "retired"), 3);
    assert_int_equal(get_number(result, "out_of_order"), 1);
    assert_int_equal(get_number(json_object_get(result, "compared"), "tmem"), 4);
    json_decref(result);
}

static void a_wrong_value_is_placed_and_measured(void **state) {
    (void)state;
    scenario run = load_then_fill(
        ISSUE_THREE "4 0 start 0 0; 5 0 tmem 0 8 00000000 00000000; 6 0 done 0;"
                    "7 0 start 1 3; 8 0 tmem 3 9 3f800000 3f800002; 9 0 done 1;" FINISH);
    json_t *found = assert_blamed(&run, "value", 0, 1);
    assert_string_equal(get_text(found, "expected"), "0x3f800000");
    assert_string_equal(get_text(found, "actual"), "0x3f800002");
    assert_string_equal(get_text(found, "signature"), "1:value:tmem:VOP.FILL");
    assert_int_equal(get_number(found, "ulps"), 2);
    assert_int_equal(get_number(found, "cycle"), 8);
    assert_int_equal(get_number(found, "differing"), 1);
    assert_int_equal(get_number(json_object_get(found, "location"), "word"), 10);
    assert_int_equal(get_number(json_object_get(found, "tile"), "column"), 1);
    json_decref(found);
}

static void the_older_is_blamed_though_it_fails_later(void **state) {
    (void)state;
    scenario run = {{{LD(0, 0, 2), FILL(9, 1, 0), HALT}},
                    .events = ISSUE_THREE "4 0 start 0 0; 4 0 start 1 3; 5 0 tmem 3 9 00000001;"
                                          "6 0 done 1; 7 0 tmem 0 0 00000000; 8 0 done 0;" FINISH};
    json_decref(assert_blamed(&run, "missing", 0, 0));
}

static void writes_against_program_order_blame_the_younger(void **state) {
    (void)state;
    scenario run = load_then_fill(ISSUE_THREE
                                  "4 0 start 0 0; 4 0 start 1 3; 5 0 tmem 3 9 3f800000 3f800000;"
                                  "6 0 done 1; 7 0 tmem 0 8 00000000 00000000; 8 0 done 0;" FINISH);
    json_decref(assert_blamed(&run, "order", 0, 1));
}

static void a_stray_write_counts_even_if_it_changes_nothing(void **state) {
    (void)state;
    scenario run = load_then_fill(
        ISSUE_THREE "4 0 start 0 0; 5 0 tmem 0 7 00000000 00000000 00000000; 6 0 done 0;" FINISH);
    json_decref(assert_blamed(&run, "stray", 0, 0));
}

static void a_write_from_an_idle_unit_blames_its_last_instruction(void **state) {
    (void)state;
    byte_buffer events = {0};
    char text[256] = "1 0 issue 0 0; 2 0 start 0 0; 3 0 tmem 0 0 00000000; 4 0 done 0;"
                     "5 0 issue 1 1; 5 0 done 1;";
    // Far enough back that the load has left the reorder buffer and the trace's window.
    for (unsigned index = 2; index < 42; index++) {
        buffer_append(&events, text, strlen(text));
        snprintf(text, sizeof text, "%u 0 issue %u 2; %u 0 reg %u 1 00000007; %u 0 done %u;",
                 index + 9, index, index + 9, index, index + 9, index);
    }
    buffer_append(&events, "70 0 tmem 0 0 00000000;" FINISH,
                  sizeof "70 0 tmem 0 0 00000000;" FINISH);
    json_t *found = assert_blamed(
        &(scenario){{{LD(0, 0, 1), LOOP(1, 50), LI(1, 7), HALT}}, .events = (char *)events.bytes},
        "stray", 0, 0);
    assert_string_equal(get_text(found, "op"), "LD");
    json_decref(found);
    buffer_free(&events);
}

static void one_unit_may_overlap_two_instructions_on_one_word(void **state) {
    (void)state;
    assert_verdict(&(scenario){{{FILL(4, 1, 0x3f800000), FILL(4, 1, 0x40000000), HALT}},
                               .events = ISSUE_THREE
                               "4 0 start 0 3; 5 0 start 1 3; 6 0 tmem 3 4 3f800000;"
                               "7 0 tmem 3 4 40000000; 8 0 done 0; 9 0 done 1;" FINISH},
                   "pass");
}

static void a_swap_within_one_unit_is_out_of_order(void **state) {
    (void)state;
    scenario run = {{{FILL(4, 1, 0x3f800000), FILL(4, 1, 0x40000000), HALT}},
                    .events = ISSUE_THREE "4 0 start 1 3; 5 0 start 0 3; 6 0 tmem 3 4 40000000;"
                                          "7 0 tmem 3 4 3f800000; 8 0 done 0; 9 0 done 1;" FINISH};
    json_t *found = assert_blamed(&run, "order", 0, 1);
    assert_string_equal(get_text(found, "actual"), "0x3f800000");
    json_decref(found);
}

static void a_victim_names_who_overwrote_its_operand(void **state) {
    (void)state;
    scenario run = {{{ST(64, 4, 1), FILL(4, 1, 0x3f800000), HALT}},
                    .events =
                        ISSUE_THREE "4 0 start 1 3; 5 0 tmem 3 4 3f800000; 6 0 done 1;"
                                    "7 0 start 0 0; 8 0 dram 0 64 0000803f; 9 0 done 0;" FINISH};
    json_t *found = assert_blamed(&run, "value", 0, 0);
    assert_int_equal(get_number(json_object_get(found, "culprit"), "index"), 1);
    json_decref(found);
}

#define FILLED "4 0 start 0 3; 5 0 tmem 3 4 3f800000; 6 0 done 0;"

static void an_audit_blames_the_last_writer(void **state) {
    (void)state;
    scenario run = {{{FILL(4, 1, 0x3f800000), LI(0, 0), HALT}},
                    .events = ISSUE_THREE FILLED "7 0 done 1; 20 0 audit 4 3f800001;" FINISH};
    json_decref(assert_blamed(&run, "storage", 0, 0));
}

static void an_audit_passes_over_a_write_in_flight(void **state) {
    (void)state;
    assert_verdict(&(scenario){{{FILL(4, 1, 0x3f800000), LI(0, 0), HALT}},
                               .events = ISSUE_THREE "3 0 audit 4 00000000;" FILLED
                                                     "6 0 audit 4 00000000; 7 0 done 1;" FINISH},
                   "pass");
}

static void a_victim_of_a_corrupt_word_names_its_writer(void **state) {
    (void)state;
    scenario run = {{{FILL(4, 1, 0x3f800000), COPY(5, 4), HALT}},
                    .events = ISSUE_THREE FILLED "7 0 start 1 3; 8 0 tmem 3 5 3f800001; 9 0 done 1;"
                                                 "9 0 audit 4 3f800001;" FINISH};
    json_t *found = assert_blamed(&run, "value", 0, 1);
    assert_string_equal(get_text(json_object_get(found, "culprit"), "stored"), "0x3f800001");
    assert_int_equal(get_number(json_object_get(found, "culprit"), "index"), 0);
    json_decref(found);
}

static void a_finding_waits_for_other_slices_before_the_collective(void **state) {
    (void)state;
    scenario run = {{{BAR, LI(1, 1), HALT}, {LD(0, 0, 1), BAR, HALT}},
                    .events = "1 0 issue 0 0; 1 1 issue 0 0; 2 0 issue 1 1; 2 1 issue 1 1;"
                              "2 0 reg 1 1 00000002; 2 0 done 1; 3 0 start 0 4; 3 1 start 1 4;"
                              "4 0 done 0; 4 1 done 1; 50 1 start 0 0; 51 1 done 0; 60 0 end;"};
    json_decref(assert_blamed(&run, "missing", 1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finishing_out_of_order_passes),
        cmocka_unit_test(a_wrong_value_is_placed_and_measured),
        cmocka_unit_test(the_older_is_blamed_though_it_fails_later),
        cmocka_unit_test(writes_against_program_order_blame_the_younger),
        cmocka_unit_test(a_stray_write_counts_even_if_it_changes_nothing),
        cmocka_unit_test(a_write_from_an_idle_unit_blames_its_last_instruction),
        cmocka_unit_test(one_unit_may_overlap_two_instructions_on_one_word),
        cmocka_unit_test(a_swap_within_one_unit_is_out_of_order),
        cmocka_unit_test(a_victim_names_who_overwrote_its_operand),
        cmocka_unit_test(an_audit_blames_the_last_writer),
        cmocka_unit_test(an_audit_passes_over_a_write_in_flight),
        cmocka_unit_test(a_victim_of_a_corrupt_word_names_its_writer),
        cmocka_unit_test(a_finding_waits_for_other_slices_before_the_collective),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
