// Coverage holes steer the generator. The model stands in for a design.
#include <fnmatch.h>
#include <string.h>

#include "harness/coverage/coverage.h"
#include "harness/gen/tests/generated.h"

static bool before(void *context, const model_step *step) {
    const checker_observer *observer = context;
    if (observer->on_execute)
        observer->on_execute(observer->context, step->model, step->slice, step->instruction);
    return true;
}

static bool after(void *context, const model_step *step) {
    const checker_observer *observer = context;
    timed_instruction retired = {step->slice, step->index, *step->instruction, *step->effects,
                                 .unit = ISA_NO_UNIT};
    observer->on_retire(observer->context, &retired);
    return true;
}

static void add_run(json_t *total, const isa *set, gen_options options) {
    test_case *made = generate(set, "{}", options);
    coverage_expect(total, &made->config, ~0U);
    coverage_collector *collector = coverage_create(set, &made->config);
    checker_observer observer = coverage_observer(collector);
    run_legal(made, (model_visitor){before, after, &observer});
    json_t *result = json_object();
    observer.on_result(observer.context, result);
    coverage_merge(total, json_object_get(result, "coverage"));
    json_decref(result);
    coverage_destroy(collector);
    case_destroy(made);
}

// Adds `count` seeds to a copy of `total`.
static json_t *after_seeds(const json_t *total, const isa *set, gen_options options,
                           uint64_t count) {
    json_t *sum = json_deep_copy(total);
    for (uint64_t end = options.seed + count; options.seed < end; options.seed++)
        add_run(sum, set, options);
    return sum;
}

static const char *const timed[] = {"*.held",      "[RW]A[RW].*", "delay.*", "waits_for.*",
                                    "same_beat.*", "stall.*",     "idle.*",  NULL};
// A seed's profile reaches these, and steering does not.
static const char *const long_tailed[] = {"footprint.*", "mac.*", "all.*", "run.*", NULL};

static bool matches(const char *const *patterns, const char *name) {
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns;
}

static json_t *untimed_holes(const json_t *total, const isa *set, bool with_long_tails) {
    json_t *summary = coverage_summary(total), *holes = coverage_holes(summary, set);
    for (size_t i = json_array_size(holes); i-- > 0;) {
        const char *name = json_string_value(json_array_get(holes, i));
        bool is_long_tailed =
            matches(long_tailed, name) || (set == &isa_npu && !fnmatch("acc.*", name, 0));
        if (matches(timed, name) || (!with_long_tails && is_long_tailed))
            json_array_remove(holes, i);
    }
    json_decref(summary);
    return holes;
}

static size_t holes_left(json_t *total, const isa *set) {
    json_t *holes = untimed_holes(total, set, false);
    size_t count = json_array_size(holes);
    json_decref(holes);
    json_decref(total);
    return count;
}

// A few seeds leave few holes, so several pairs of nights are added up.
static void expect_steering(const isa *set, uint64_t seeds, unsigned pairs) {
    size_t plain = 0, steered = 0;
    for (gen_options night = {.length = 200}; pairs--; night.seed += seeds) {
        json_t *empty = json_object(), *baseline = after_seeds(empty, set, night, seeds);
        json_t *holes = untimed_holes(baseline, set, false);
        night.seed += seeds;
        plain += holes_left(after_seeds(baseline, set, night, seeds), set);
        night.holes = holes;
        steered += holes_left(after_seeds(baseline, set, night, seeds), set);
        night.holes = NULL;
        json_decref(holes);
        json_decref(baseline);
        json_decref(empty);
    }
    if (!plain || steered * 3 > plain)
        fail_msg("%s: %zu holes left when steered, and %zu when not\n", set->name, steered, plain);
}

static void holes_close_much_sooner_when_steered_toward(void **state) {
    (void)state;
    expect_steering(&isa_otpu, 60, 1);
    expect_steering(&isa_npu, 3, 10);
}

static void every_bin_called_reachable_is_reached(void **state) {
    (void)state;
    const isa *const sets[] = {&isa_otpu, &isa_npu};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        json_t *total = json_object();
        for (uint64_t seed = 0; seed < 200; seed++) {
            json_t *holes = untimed_holes(total, sets[i], false);
            if (!seed || json_array_size(holes))
                add_run(total, sets[i], (gen_options){seed, .length = 400, .holes = holes});
            json_decref(holes);
        }
        for (uint64_t seed = 0; seed < 1000; seed++)
            if (strcmp(gen_profile_name(sets[i], seed), "short") != 0 && (seed < 600 || i))
                add_run(total, sets[i], (gen_options){.seed = seed});
        json_t *holes = untimed_holes(total, sets[i], true);
        if (json_array_size(holes))
            fail_msg("%s\n", json_dumps(holes, 0));
        json_decref(holes);
        json_decref(total);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holes_close_much_sooner_when_steered_toward),
        cmocka_unit_test(every_bin_called_reachable_is_reached)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
