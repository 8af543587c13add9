#include "sim/npu/npu.h"

#include <string.h>

#include "sim/support/unit_test.h"

static void issue(npu_model *model, unsigned command, unsigned row, unsigned column, int data) {
    npu_step(model, npu_encode(command, row, column, data), NULL);
}

static int weight_of(unsigned row, unsigned column) {
    return (int)(row * 7 + column * 13) % 256 - 128;
}

static int activation_of(unsigned column) {
    return 120 - 8 * (int)column;
}

static void each_lane_sums_its_row(void **state) {
    (void)state;
    npu_model model = {0};
    for (unsigned i = 0; i < NPU_LANES * NPU_LANES; i++)
        issue(&model, NPU_LOAD_W, i / NPU_LANES, i % NPU_LANES, (int)i / NPU_LANES + 1);
    for (unsigned column = 0; column < NPU_LANES; column++)
        issue(&model, NPU_LOAD_A, 0, column, 1);
    issue(&model, NPU_COMPUTE, 0, 0, 0);
    assert_int_equal(model.accumulators[3], 0); // The weights are in the inactive bank.
    issue(&model, NPU_SWAP, 0, 0, 0);

    effects record = {0};
    npu_step(&model, npu_encode(NPU_COMPUTE, 0, 0, 0), &record);
    assert_int_equal(record.write_count, 2);
    assert_true(record.writes[0].space == NPU_SPACE_ACC && record.writes[0].count == NPU_LANES);
    assert_int_equal(record.writes[1].space, NPU_SPACE_RESULT);
    uint32_t lanes[NPU_LANES];
    memcpy(lanes, record.data + record.writes[1].offset, sizeof lanes);
    for (unsigned row = 0; row < NPU_LANES; row++)
        assert_int_equal(lanes[row], 16 * (row + 1));
    effects_free(&record);
}

static void two_tiles_give_a_32_term_dot_product(void **state) {
    (void)state;
    npu_model model = {0};
    int64_t sums[NPU_LANES] = {0};
    for (unsigned k = 0; k < 2 * NPU_LANES; k++) {
        issue(&model, NPU_LOAD_A, 0, k % NPU_LANES, activation_of(k));
        for (unsigned row = 0; row < NPU_LANES; row++) {
            issue(&model, NPU_LOAD_W, row, k % NPU_LANES, weight_of(row, k));
            sums[row] += (int64_t)weight_of(row, k) * activation_of(k);
        }
        if (k % NPU_LANES == NPU_LANES - 1) {
            issue(&model, NPU_SWAP, 0, 0, 0);
            issue(&model, k < NPU_LANES ? NPU_COMPUTE : NPU_COMPUTE_ACC, 0, 0, 0);
        }
    }
    assert_memory_equal(model.accumulators, sums, sizeof sums);
}

static void data_is_decoded_when_it_is_loaded(void **state) {
    (void)state;
    npu_model model = {0};
    issue(&model, NPU_LOAD_A, 0, 0, 0x1f80);
    issue(&model, NPU_SET_PREC, NPU_INT16, 0, 0);
    issue(&model, NPU_LOAD_A, 0, 1, 0x1f80);
    issue(&model, NPU_LOAD_A, 0, 15, -8192);
    assert_true(model.activations[0] == -128 && model.activations[1] == 0x1f80);
    assert_true(model.activations[15] == -8192);
}

static void accumulators_wrap_at_48_bits(void **state) {
    (void)state;
    npu_model model = {.weights = {{{1}}}, .activations = {1}};
    int64_t largest = (INT64_C(1) << 47) - 1;
    assert_true(npu_write(&model, NPU_SPACE_ACC, 0, 1, &largest));
    issue(&model, NPU_COMPUTE_ACC, 0, 0, 0);
    assert_true(model.accumulators[0] == -largest - 1);
    assert_false(npu_read(&model, NPU_SPACE_ACC, NPU_LANES, 1, &largest));
    assert_false(npu_read(&model, NPU_SPACE_RESULT, 0, 1, &largest));
}

static void other_words_do_nothing(void **state) {
    (void)state;
    npu_model model = {0};
    effects record = {0};
    npu_step(&model, npu_encode(NPU_NOP, 1, 2, 3), &record);
    npu_step(&model, npu_encode(NPU_RESERVED, 1, 2, 3), &record);
    npu_step(&model, npu_encode(NPU_SWAP, 0, 0, 0) ^ 1, &record);
    assert_true(!record.write_count && !model.active_bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lane_sums_its_row),
        cmocka_unit_test(two_tiles_give_a_32_term_dot_product),
        cmocka_unit_test(data_is_decoded_when_it_is_loaded),
        cmocka_unit_test(accumulators_wrap_at_48_bits),
        cmocka_unit_test(other_words_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
