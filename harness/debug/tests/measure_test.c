#include "harness/debug/shrink/measure.h"

#include "harness/debug/tests/fixtures.h"

enum { DATA = 0x100, FLAG = 0x200, STEP_LIMIT = 50 };

static case_measure measure_with_host(const char *program) {
    test_case *source = assembled_case(&isa_otpu, NULL, program);
    case_add_host_write(source, 0, (lockstep_host_write){100, DATA, 7});
    case_add_host_write(source, 0, (lockstep_host_write){110, FLAG, 1});
    case_measure found = measure_case(source, STEP_LIMIT, 0);
    case_destroy(source);
    return found;
}

static void host_data_needs_its_wait_first(void **state) {
    (void)state;
    case_measure waited = measure_with_host("WAITW src=0x200 value=1; LD src=0x100 words=1; HALT;");
    assert_true(waited.is_legal);
    assert_int_equal(waited.host_races, 0);
    assert_int_equal(measure_with_host("LD src=0x100 words=1; HALT;").host_races, 1);
    assert_int_equal(measure_with_host("ST dst=0x100 words=1; HALT;").host_races, 1);
    // This wait holds at once, so it orders nothing.
    assert_int_equal(
        measure_with_host("WAITW src=0x200 value=0; LD src=0x100 words=1; HALT;").host_races, 1);
}

static void what_faults_or_runs_on_is_not_legal(void **state) {
    (void)state;
    assert_false(measure_with_host("LD src=1 words=1; HALT;").is_legal);
    assert_false(measure_with_host("NOP;").is_legal);
    assert_false(measure_with_host("WAITW src=0x200 value=2; HALT;").is_legal);
    assert_false(measure_with_host("LOOP count=100 body=1; NOP; HALT;").is_legal);
}

static void unseen_state_must_be_written_before_it_is_read(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_npu, NULL, "LOAD_A col=3 data=1; COMPUTE; COMPUTE;");
    assert_int_equal(measure_case(source, STEP_LIMIT, 0).unwritten_reads[LOCKSTEP_NPU_ACTIVATION],
                     0);
    assert_int_equal(measure_case(source, STEP_LIMIT, 1 << LOCKSTEP_NPU_ACTIVATION)
                         .unwritten_reads[LOCKSTEP_NPU_ACTIVATION],
                     15);
    case_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_data_needs_its_wait_first),
        cmocka_unit_test(what_faults_or_runs_on_is_not_legal),
        cmocka_unit_test(unseen_state_must_be_written_before_it_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
