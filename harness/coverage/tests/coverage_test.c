#include "harness/coverage/coverage.h"

#include <string.h>

#include "harness/case/config.h"
#include "harness/include/lockstep.h"
#include "harness/support/json_fields.h"
#include "sim/npu/encoding.h"
#include "sim/support/unit_test.h"

typedef struct {
    const isa *set;
    isa_config config;
    coverage_collector *collector;
    checker_observer observer;
} watched_run;

static watched_run start(const isa *set) {
    watched_run run = {.set = set, .config = config_defaults(set)};
    assert_true(isa_resolve_config(&run.config, &(failure){0}));
    run.collector = coverage_create(set, &run.config);
    run.observer = coverage_observer(run.collector);
    return run;
}

static json_t *finish(watched_run *run) {
    json_t *result = json_object(), *total = json_object();
    run->observer.on_result(run->observer.context, result);
    coverage_merge(total, json_object_get(result, "coverage"));
    coverage_expect(total, &run->config, ~0U);
    coverage_destroy(run->collector);
    json_decref(result);
    return total;
}

static bool is_listed(const json_t *total, const char *list, const char *name) {
    json_t *summary = coverage_summary(total), *groups = json_object_get(summary, "groups");
    bool found = false;
    for (size_t group = 0; group < json_array_size(groups); group++) {
        const json_t *names = json_object_get(json_array_get(groups, group), list);
        for (size_t i = 0; i < json_array_size(names); i++)
            found |= strcmp(json_string_value(json_array_get(names, i)), name) == 0;
    }
    json_decref(summary);
    return found;
}

// The VPU writes words 10 and 11 and is done in cycle 50; then the DMA reads one word.
static json_t *write_then_read(uint64_t read_issue_cycle, uint64_t read_address) {
    watched_run run = start(&isa_otpu);
    timed_instruction writer = {
        .instruction.role = ROLE_COLLECTIVE, .unit = LOCKSTEP_VPU, .done_cycle = 50};
    timed_instruction reader = {.instruction.role = ROLE_COLLECTIVE,
                                .unit = LOCKSTEP_DMA,
                                .issue_cycle = read_issue_cycle,
                                .done_cycle = 90};
    effects_add_write(&writer.effects, LOCKSTEP_OTPU_TMEM, 4, 10, (uint32_t[2]){0}, 2);
    effects_add_read(&reader.effects, (effects_region){read_address, 0, 1, 1, LOCKSTEP_OTPU_TMEM});
    run.observer.on_retire(run.observer.context, &writer);
    run.observer.on_retire(run.observer.context, &reader);
    effects_free(&writer.effects);
    effects_free(&reader.effects);
    return finish(&run);
}

static void a_dependence_needs_a_shared_word_and_shared_time(void **state) {
    (void)state;
    json_t *together = write_then_read(49, 11), *later = write_then_read(50, 11);
    json_t *beside = write_then_read(49, 12);
    assert_true(is_listed(together, "covered", "RAW.vpu.dma"));
    assert_true(is_listed(together, "holes", "WAR.vpu.dma"));
    assert_true(is_listed(together, "holes", "RAW.dma.vpu"));
    assert_true(is_listed(later, "holes", "RAW.vpu.dma"));
    assert_true(is_listed(beside, "holes", "RAW.vpu.dma"));
    json_decref(together);
    json_decref(later);
    json_decref(beside);
}

static json_t *compute_then_swap(uint64_t stalled_cycles) {
    watched_run run = start(&isa_npu);
    timed_instruction retired = {.issue_cycle = 5, .done_cycle = 5 + 18 + stalled_cycles};
    retired.instruction.words[0] = npu_encode(NPU_COMPUTE, 0, 0, 0);
    run.observer.on_retire(run.observer.context, &retired);
    retired.instruction.words[0] = npu_encode(NPU_SWAP, 0, 0, 0);
    run.observer.on_retire(run.observer.context, &retired);
    return finish(&run);
}

static void backpressure_is_a_computation_that_took_longer(void **state) {
    (void)state;
    json_t *flowing = compute_then_swap(0), *held = compute_then_swap(1);
    assert_true(is_listed(flowing, "covered", "pair.COMPUTE.SWAP.int8"));
    assert_true(is_listed(flowing, "holes", "pair.COMPUTE.SWAP.int8.held"));
    assert_true(is_listed(held, "covered", "pair.COMPUTE.SWAP.int8.held"));
    assert_true(is_listed(held, "holes", "pair.COMPUTE.SWAP.int8"));
    json_decref(flowing);
    json_decref(held);
}

static void merging_ignores_order_and_repeats(void **state) {
    (void)state;
    json_t *parts[] = {compute_then_swap(0), compute_then_swap(1), write_then_read(0, 10)};
    json_t *forward = json_object(), *backward = json_object();
    for (size_t i = 0; i < 6; i++) {
        coverage_merge(forward, parts[i / 2]);
        coverage_merge(backward, parts[2 - i % 3]);
    }
    assert_true(json_equal(forward, backward));
    json_t *summary = coverage_summary(forward);
    assert_int_equal(get_number(summary, "hit"),
                     7); // Two pairs, a dependence, its delay and three mnemonics.

    json_t *total = json_object();
    coverage_merge(total, NULL);
    assert_int_equal(json_object_size(total), 0);
    json_t *all[] = {parts[0], parts[1], parts[2], forward, backward, summary, total};
    for (size_t i = 0; i < sizeof all / sizeof(json_t *); i++)
        json_decref(all[i]);
}

static void bins_count_only_if_the_configuration_can_reach_them(void **state) {
    (void)state;
    watched_run run = start(&isa_otpu);
    json_t *total = finish(&run);
    assert_true(is_listed(total, "holes", "MM.acc.int4"));
    assert_false(is_listed(total, "holes", "MM.acc.int4.pair"));
    assert_true(config_set(&isa_otpu, &run.config, "PAIR", true, &(failure){0}));
    coverage_expect(total, &run.config, ~0U);
    assert_true(is_listed(total, "holes", "MM.acc.int4.pair"));
    assert_false(is_listed(total, "holes", "MM.acc.int8.pair"));
    json_decref(total);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dependence_needs_a_shared_word_and_shared_time),
        cmocka_unit_test(backpressure_is_a_computation_that_took_longer),
        cmocka_unit_test(merging_ignores_order_and_repeats),
        cmocka_unit_test(bins_count_only_if_the_configuration_can_reach_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
