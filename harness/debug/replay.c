#include "harness/debug/replay.h"

#include <inttypes.h>

#include "harness/debug/wave.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"

static const struct {
    const char *name, *meaning;
} outcomes[] = {
    [REPLAY_UNKNOWN] = {"unknown", "the run reached no verdict on the RTL"},
    [REPLAY_SAME] = {"same", "the recorded signature, though not in every detail"},
    [REPLAY_DIFFERENT] = {"different", "it fails in another way"},
    [REPLAY_GONE] = {"gone", "the case passes"},
};

static replay_outcome outcome_of(const run_result *recorded, const run_result *result) {
    if (!result->divergence)
        return result->verdict == VERDICT_PASS ? REPLAY_GONE : REPLAY_UNKNOWN;
    return recorded->divergence &&
                   divergence_has_signature(result->divergence, recorded->divergence->signature)
               ? REPLAY_SAME
               : REPLAY_DIFFERENT;
}

static bool is_exact(const rtl_divergence *before, const rtl_divergence *now) {
    return before->slice == now->slice && before->blamed.index.value == now->blamed.index.value &&
           before->cycle.value == now->cycle.value &&
           before->element.address.value == now->element.address.value &&
           before->expected.bits == now->expected.bits && before->actual.bits == now->actual.bits;
}

static json_t *identify(const rtl_divergence *found) {
    static const char *const keys[] = {"signature", "slice",    "index", "cycle",
                                       "location",  "expected", "actual"};
    json_t *whole = found ? record_to_json(&divergence_layout, found) : NULL, *part = json_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(part, keys[i], whole ? json_object_get(whole, keys[i]) : json_null());
    json_decref(whole);
    return part;
}

// Null if the trace does not say. `remark` is printed if it has.
static json_t *has_changed(const run_result *recorded, const run_result *result, const char *key,
                           const char *remark, FILE *out) {
    const json_t *before = json_object_get(recorded->design, key);
    const json_t *now = json_object_get(result->design, key);
    if (!json_is_string(before) || !json_is_string(now))
        return json_null();
    fputs(json_equal(before, now) ? "" : remark, out);
    return json_boolean(!json_equal(before, now));
}

static void print_outcome(replay_outcome outcome, const rtl_divergence *before, FILE *out) {
    fprintf(out, "\n%s: %s", outcomes[outcome].name, outcomes[outcome].meaning);
    if (before) {
        fprintf(out, "; the trace has %s", before->signature);
        if (before->blamed.index.given)
            fprintf(out, " at instruction %" PRIu64, before->blamed.index.value);
        fprintf(out, ", cycle %" PRIu64, before->cycle.value);
    }
    fputc('\n', out);
}

static void compare(const run_result *recorded, run_result *result, replay_outcome outcome,
                    bool is_offline, FILE *out) {
    if (result->verdict == VERDICT_ERROR)
        return;
    bool exact = outcome == REPLAY_SAME && is_exact(recorded->divergence, result->divergence);
    if (exact)
        fputs("\nsame: the recorded divergence, at the same instruction and cycle\n", out);
    else
        print_outcome(outcome, recorded->divergence, out);
    // Version 1 traces have only the hash of the RTL's sources.
    json_t *rtl_changed = has_changed(
        recorded, result, json_object_get(recorded->design, "identity") ? "identity" : "rtl_hash",
        "The design has changed since the trace was recorded.\n", out);
    json_t *tool_changed = has_changed(recorded, result, "tool_version",
                                       "The trace was recorded with another Verilator.\n", out);
    result_attach(result, "replay",
                  json_pack("{s:s, s:b, s:b, s:o, s:o, s:o}", "outcome", outcomes[outcome].name,
                            "exact", exact, "offline", is_offline, "rtl_changed", rtl_changed,
                            "tool_changed", tool_changed, "recorded",
                            identify(recorded->divergence)));
}

// A run that lasts longer than this gets only all ones and all zeros.
enum { LONGEST_SHORT_RUN = 100000, UNIFORM_SETS = 2, SPARE_CYCLES = 1000 };

const char *power_up_of(const trace *recorded) {
    const json_t *identity = recorded->result->design;
    const json_t *command = json_object_get(identity, "command_line");
    // A testbench of the user's starts from zeros, unless it is told otherwise.
    const char *plusarg = command ? "+verilator+rand+reset+0"
                                  : json_string_value(json_object_get(identity, "power_up"));
    for (size_t i = 0; json_is_string(json_array_get(command, i)); i++)
        if (starts_with(json_string_value(json_array_get(command, i)), "+verilator+rand+reset+"))
            plusarg = json_string_value(json_array_get(command, i));
    return plusarg;
}

const char *power_up_search(const trace *recorded, const design *built) {
    static const char *const plusargs[] = {"+verilator+rand+reset+1", "+verilator+rand+reset+0",
                                           "+verilator+seed+1",       "+verilator+seed+2",
                                           "+verilator+seed+3",       "+verilator+seed+4",
                                           "+verilator+seed+5",       "+verilator+seed+6"};
    const rtl_divergence *wanted = recorded->result->divergence;
    // A design's own testbench starts from zeros in every build.
    if (!wanted || built->reads_case_directory)
        return NULL;
    design brief = *built;
    brief.options.max_cycles =
        known_number(larger(recorded->result->cycles, wanted->cycle.value) + SPARE_CYCLES);
    size_t count = recorded->result->cycles > LONGEST_SHORT_RUN ? UNIFORM_SETS : COUNT_OF(plusargs);
    for (size_t i = 0; i < count; i++) {
        run_result *result =
            run_case(recorded->source, &brief,
                     &(run_options){.power_up = plusargs[i], .output_path = "/dev/null"});
        bool is_alike = divergence_has_signature(result->divergence, wanted->signature);
        result_free(result);
        if (is_alike)
            return plusargs[i];
    }
    return NULL;
}

static run_result *run_again(const trace *recorded, const design *built,
                             const replay_options *options, const char *plusarg,
                             cycle_window *window) {
    run_options how = {.trace_path = options->trace_path, .power_up = plusarg};
    return options->wave_path ? wave_run(recorded, built, options, how, window)
                              : run_case(recorded->source, built, &how);
}

// One Verilator gives a flip-flop the same first value in every build, but did not for version 1.
static bool has_recorded_power_up(const run_result *recorded, const run_result *result) {
    const char *plusarg = get_text(result->design, "power_up");
    if (ends_with(plusarg, "+reset+0") || ends_with(plusarg, "+reset+1"))
        return true;
    return json_object_get(recorded->design, "identity") &&
           json_equal(json_object_get(recorded->design, "tool_version"),
                      json_object_get(result->design, "tool_version"));
}

run_result *replay_live(const trace *recorded, const design *built, const replay_options *options,
                        replay_outcome *outcome, FILE *out) {
    cycle_window window;
    run_result *result = run_again(recorded, built, options,
                                   options->keeps_power_up ? NULL : power_up_of(recorded), &window);
    *outcome = outcome_of(recorded->result, result);
    bool is_lost = *outcome == REPLAY_GONE || *outcome == REPLAY_DIFFERENT;
    const char *plusarg =
        is_lost && !options->keeps_power_up ? power_up_search(recorded, built) : NULL;
    if (plusarg) {
        result_free(result);
        result = run_again(recorded, built, options, plusarg, &window);
        *outcome = outcome_of(recorded->result, result);
    }
    compare(recorded->result, result, *outcome, false, out);
    bool is_unsure = *outcome == REPLAY_GONE && !built->reads_case_directory &&
                     !has_recorded_power_up(recorded->result, result);
    json_t *summary = json_object_get(result->others, "replay");
    json_object_set_new(summary, "unsure", json_boolean(is_unsure));
    json_object_set_new(summary, "power_up", plusarg ? json_string(plusarg) : json_null());
    if (plusarg)
        fprintf(out, "It took other power-up values (%s), so look for state with no reset.\n",
                plusarg);
    if (is_unsure)
        fputs("For a missing reset this answer is unsure: the trace's power-up values cannot be "
              "had again.\n",
              out);
    if (options->wave_path && result->verdict != VERDICT_ERROR)
        wave_print(options->wave_path, window, out);
    return result;
}

run_result *replay_recorded_events(const trace *recorded, FILE *out) {
    run_result *result = replay_offline(recorded);
    compare(recorded->result, result, outcome_of(recorded->result, result), true, out);
    fputs("The recorded events were checked again; no design was run.\n", out);
    return result;
}
