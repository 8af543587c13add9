#include <stdlib.h>

#include "harness/case/model_run.h"
#include "harness/debug/rewrite/code.h"
#include "harness/debug/rewrite/rewrite.h"
#include "harness/debug/tests/fixtures.h"

enum { TMEM_WORDS = 1 << 16 };

static const char nested_loops[] = "LOOP count=30 body=6; ADDI rd=r1 value=r1+1;"
                                   "LOOP count=20 body=2; ADDI rd=r2 value=r2+1;"
                                   "VOP FILL dst=r2+0 b_imm imm=r1+0x40000000 rows=1 cols=1;"
                                   "VOP FILL dst=r1+1000 b_imm imm=1.0 rows=1 cols=1; NOP; HALT;";

typedef struct {
    unsigned chains, collectives, waits, loop_steps;
} features;

static bool count_features(void *context, const model_step *step) {
    features *seen = context;
    seen->chains += step->instruction->role == ROLE_CHAIN;
    seen->collectives += step->instruction->role == ROLE_COLLECTIVE;
    seen->waits += step->instruction->role == ROLE_HOST_WAIT;
    seen->loop_steps += step->instruction->loop_depth > 0;
    return true;
}

static uint32_t *tmem_after(const test_case *source, uint64_t length, model_ending *ending) {
    uint32_t *words = allocate_zeroed(source->slice_count, TMEM_WORDS * sizeof *words);
    machine *model = machine_create(source);
    *ending = model_run(source, model,
                        &(model_run_options){.length = known_number(length),
                                             .for_hardware = true,
                                             .visitor = {NULL, count_features, &(features){0}}})
                  .ending;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        machine_read(model, slice, LOCKSTEP_OTPU_TMEM, 0, TMEM_WORDS,
                     words + (size_t)slice * TMEM_WORDS);
    machine_destroy(model);
    return words;
}

static void assert_ends_as_prefix(const test_case *source, uint64_t length, test_case *cut) {
    assert_non_null(cut);
    model_ending ending;
    uint32_t *expected = tmem_after(source, length, &ending);
    uint32_t *actual = tmem_after(cut, UINT64_MAX, &ending);
    assert_int_equal(ending, MODEL_HALTED);
    assert_memory_equal(expected, actual, sizeof *actual * TMEM_WORDS * source->slice_count);
    free(expected);
    free(actual);
    case_destroy(cut);
}

static void prefixes_end_in_the_state_that_the_program_had_there(void **state) {
    (void)state;
    features seen = {0};
    for (uint64_t seed = 1; seed <= 6; seed++) {
        test_case *source = generated_case(&isa_otpu, seed % 2 ? "S=2" : NULL, seed, 300);
        uint64_t executed = model_walk(source, UINT64_MAX, count_features, &seen).executed;
        for (uint64_t length = seed - 1; length <= executed; length += 37)
            assert_ends_as_prefix(source, length, prefix_case(source, length));
        assert_ends_as_prefix(source, executed,
                              excerpt_case(source, (excerpt_plan){.end = executed}));
        case_destroy(source);
    }
    assert_true(seen.chains && seen.collectives && seen.waits && seen.loop_steps);
}

static void a_cut_loop_fits_where_an_unrolled_one_would_not(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_otpu, "IMEM_WORDS=128", nested_loops);
    for (uint64_t length = 1100; length < 1150; length++)
        assert_ends_as_prefix(source, length, prefix_case(source, length));
    assert_null(excerpt_case(source, (excerpt_plan){.end = 1100}));
    case_destroy(source);
}

static void a_prefix_that_cannot_fit_is_refused(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_otpu, "IMEM_WORDS=64", nested_loops);
    assert_null(prefix_case(source, 1110));
    case_destroy(source);
}

static void a_prefix_keeps_the_runs_before_it(void **state) {
    (void)state;
    test_case *source = assembled_case(&isa_npu, NULL, "SWAP; NOP; SWAP; COMPUTE; NOP;");
    case_add_run(source)->first_word[0] = 2;
    test_case *cut = prefix_case(source, 4);
    assert_int_equal(cut->run_count, 2);
    assert_int_equal(case_program_length(cut, 0, 0), 2);
    assert_int_equal(case_program_length(cut, 1, 0), 2);
    case_destroy(cut);
    case_destroy(source);
}

// What the last plain instruction before `end` wrote.
static bool keep_data(void *context, const model_step *step) {
    byte_buffer *data = context;
    if (step->instruction->role == ROLE_HALT)
        return true;
    data->size = 0;
    if (step->effects->data_size)
        buffer_append(data, step->effects->data, step->effects->data_size);
    return true;
}

static void an_instruction_alone_writes_what_it_wrote_in_its_program(void **state) {
    (void)state;
    test_case *source = generated_case(&isa_otpu, NULL, 2, 400);
    byte_buffer expected = {0}, actual = {0};
    unsigned compared = 0;
    for (uint64_t position = 0; position < 399; position += 3) {
        model_walk(source, position + 1, keep_data, &expected);
        if (!expected.size)
            continue;
        test_case *alone =
            excerpt_case(source, (excerpt_plan){position, position + 1, position, position % 2});
        assert_int_equal(model_walk(alone, UINT64_MAX, keep_data, &actual).ending, MODEL_HALTED);
        assert_int_equal(actual.size, expected.size);
        assert_memory_equal(actual.bytes, expected.bytes, expected.size);
        assert_in_range(case_instruction_count(alone), 2, 24);
        case_destroy(alone);
        compared++;
    }
    assert_true(compared > 80);
    buffer_free(&expected);
    buffer_free(&actual);
    case_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prefixes_end_in_the_state_that_the_program_had_there),
        cmocka_unit_test(a_cut_loop_fits_where_an_unrolled_one_would_not),
        cmocka_unit_test(a_prefix_that_cannot_fit_is_refused),
        cmocka_unit_test(a_prefix_keeps_the_runs_before_it),
        cmocka_unit_test(an_instruction_alone_writes_what_it_wrote_in_its_program)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
