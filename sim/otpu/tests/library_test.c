// The model as a library user sees it.
#include "sim/otpu/float_mode.h"
#include "sim/otpu/otpu.h"
#include "sim/support/unit_test.h"

enum { RA = 8, RD = 20, NO_LIMIT = 1000 };

typedef uint32_t instruction[OTPU_WORDS];

static otpu_model *create(uint32_t slices) {
    otpu_config config = otpu_default_config();
    config.slices = slices;
    config.dram_bytes = UINT64_C(1) << 32;
    return otpu_create(&config, NULL);
}

static uint32_t word_at(const otpu_model *model, unsigned slice, otpu_space space,
                        uint64_t address) {
    uint32_t word;
    assert_true(otpu_read(model, slice, space, address, space == OTPU_SPACE_DRAM ? 4 : 1, &word));
    return word;
}

static void start(otpu_model *model, unsigned slice, const instruction *program, size_t bytes,
                  const uint32_t *arguments) {
    otpu_start(model, slice, (const uint32_t *)program, bytes / sizeof(uint32_t), arguments);
}

static void two_models_share_nothing_and_resume_at_the_limit(void **state) {
    (void)state;
    static const instruction count[] = {
        {OTPU_LOOP | 8 << RA, 1}, {OTPU_ADDI | 1 << RA | 1 << RD, 1}, {OTPU_HALT}};
    otpu_model *first = create(1), *second = create(1);
    start(first, 0, count, sizeof count, (uint32_t[OTPU_ARGUMENTS]){10});
    start(second, 0, count, sizeof count, (uint32_t[OTPU_ARGUMENTS]){3});
    assert_int_equal(otpu_run(first, 5, NULL, NULL).status, OTPU_OK);
    assert_int_equal(otpu_run(second, 5, NULL, NULL).status, OTPU_HALTED);

    otpu_instruction next;
    assert_int_equal(otpu_fetch(first, 0, &next), OTPU_OK);
    assert_true(next.pc == 1 && next.loop_depth == 1 && next.iterations[0] == 4);
    assert_int_equal(otpu_run(first, NO_LIMIT, NULL, NULL).executed, 7);
    assert_int_equal(word_at(first, 0, OTPU_SPACE_REG, 1), 10);
    assert_int_equal(word_at(second, 0, OTPU_SPACE_REG, 1), 3);
    assert_int_equal(otpu_step(first, 0, NULL), OTPU_HALTED);
    otpu_destroy(first);
    otpu_destroy(second);
}

static void a_new_program_keeps_the_memories_but_not_the_registers(void **state) {
    (void)state;
    static const instruction save[] = {
        {OTPU_LI | 1 << RD, 7}, {OTPU_ST, 0xfffffffc, 5, 1}, {OTPU_HALT}};
    static const instruction load[] = {{OTPU_LD, 0xfffffffc, 6, 1}, {OTPU_HALT}};
    otpu_model *model = create(1);
    assert_true(otpu_write(model, 0, OTPU_SPACE_TMEM, 5, 1, &(uint32_t){0xabcd}));
    start(model, 0, save, sizeof save, NULL);
    assert_int_equal(otpu_run(model, NO_LIMIT, NULL, NULL).status, OTPU_HALTED);
    start(model, 0, load, sizeof load, NULL);
    assert_int_equal(otpu_run(model, NO_LIMIT, NULL, NULL).status, OTPU_HALTED);
    assert_int_equal(word_at(model, 0, OTPU_SPACE_TMEM, 6), 0xabcd);
    assert_int_equal(word_at(model, 0, OTPU_SPACE_REG, 1), 0);

    uint64_t page = 0;
    assert_true(sparse_memory_next_page(otpu_dram(model, 0), &page));
    assert_int_equal(page, 0xfffff000);
    otpu_destroy(model);
}

static bool count_up(void *context, otpu_model *model, unsigned slice) {
    uint32_t *value = context;
    return ++*value <= 5 && otpu_write(model, slice, OTPU_SPACE_DRAM, 64, sizeof *value, value);
}

static void the_host_hook_frees_a_wait_or_it_times_out(void **state) {
    (void)state;
    static const instruction meet[] = {{OTPU_BAR}, {OTPU_HALT}};
    static const instruction wait[] = {
        {OTPU_WAITW, 64, 9, 3, 0xff}, {OTPU_BAR}, {OTPU_WAITW, 64, 9, 6, 0xff}, {OTPU_HALT}};
    otpu_model *model = create(2);
    start(model, 0, meet, sizeof meet, NULL);
    start(model, 1, wait, sizeof wait, NULL);
    otpu_outcome outcome = otpu_run(model, NO_LIMIT, count_up, &(uint32_t){0});
    assert_true(outcome.status == OTPU_FAULT && outcome.slice == 1 && outcome.executed == 4);
    assert_int_equal(word_at(model, 1, OTPU_SPACE_TMEM, 9), 3);
    assert_string_equal(otpu_fault_rule(model, 1), "WAITW timeout: no host write satisfies it");
    otpu_destroy(model);
}

static void a_gather_takes_sources_as_they_were_when_all_arrived(void **state) {
    (void)state;
    static const instruction program[] = {
        {OTPU_GATHER, 0, 8, 1 << 16 | 1, 0, 0, 1}, {OTPU_LD, 0, 0, 1}, {OTPU_BAR}};
    otpu_model *model = create(2);
    for (uint32_t slice = 0; slice < 2; slice++) {
        start(model, slice, program, sizeof program, NULL);
        otpu_write(model, slice, OTPU_SPACE_TMEM, 0, 1, &(uint32_t){100 + slice});
    }
    assert_int_equal(otpu_step(model, 0, NULL), OTPU_OK);
    assert_int_equal(otpu_step(model, 0, NULL), OTPU_OK);
    assert_int_equal(otpu_step(model, 0, NULL), OTPU_BLOCKED);
    assert_int_equal(word_at(model, 1, OTPU_SPACE_TMEM, 8), 0);
    assert_int_equal(otpu_step(model, 1, NULL), OTPU_OK);
    assert_int_equal(word_at(model, 1, OTPU_SPACE_TMEM, 8), 100);
    assert_int_equal(word_at(model, 0, OTPU_SPACE_TMEM, 9), 101);
    otpu_destroy(model);
}

static void the_callers_flush_to_zero_mode_changes_nothing(void **state) {
    (void)state;
    static const instruction halve[] = {{OTPU_VOP, 1, 0, 0, 1 << 16 | 1, 0,
                                         OTPU_B_IMMEDIATE << 24 | OTPU_VOP_MUL << 16, 0x3f000000}};
    otpu_model *model = create(1);
    otpu_write(model, 0, OTPU_SPACE_TMEM, 0, 1, &(uint32_t){0x00ffffff});
    start(model, 0, halve, sizeof halve, NULL);
    float_mode_set(FLOAT_MODE_DEFAULT | FLOAT_MODE_FLUSH);
    otpu_step(model, 0, NULL);
    assert_true(float_mode_get() & FLOAT_MODE_FLUSH);
    float_mode_set(FLOAT_MODE_DEFAULT);
    assert_int_equal(word_at(model, 0, OTPU_SPACE_TMEM, 1), 0x00800000);
    otpu_destroy(model);
}

static void bad_configurations_and_ranges_are_refused(void **state) {
    (void)state;
    otpu_config config = otpu_default_config();
    config.block_size = 33;
    assert_null(otpu_create(&config, NULL));
    otpu_model *model = create(1);
    uint8_t bytes[8] = {1};
    assert_false(otpu_read(model, 0, OTPU_SPACE_TMEM, 65535, 2, bytes));
    assert_false(otpu_read(model, 0, OTPU_SPACE_DRAM, UINT64_MAX, 2, bytes));
    assert_false(otpu_read(model, 0, OTPU_SPACE_ACC, 0, 1, bytes));
    assert_false(otpu_write(model, 0, OTPU_SPACE_ACT, effects_address(0, 2047), 2, bytes));
    assert_false(otpu_write(model, 0, OTPU_SPACE_SCALE, effects_address(8, 0), 1, bytes));
    assert_true(otpu_write(model, 0, OTPU_SPACE_REG, 0, 1, bytes));
    assert_int_equal(word_at(model, 0, OTPU_SPACE_REG, 0), 0);
    otpu_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_models_share_nothing_and_resume_at_the_limit),
        cmocka_unit_test(a_new_program_keeps_the_memories_but_not_the_registers),
        cmocka_unit_test(the_host_hook_frees_a_wait_or_it_times_out),
        cmocka_unit_test(a_gather_takes_sources_as_they_were_when_all_arrived),
        cmocka_unit_test(the_callers_flush_to_zero_mode_changes_nothing),
        cmocka_unit_test(bad_configurations_and_ranges_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
