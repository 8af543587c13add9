#include "harness/debug/replay.h"

#include <inttypes.h>
#include <string.h>

#include "harness/debug/wave.h"
#include "harness/result/result.h"
#include "harness/run/offline.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"

static const char *const identifying_fields[] = {"signature", "slice",    "index", "cycle",
                                                 "location",  "expected", "actual"};

static json_t *identify(const json_t *result) {
    json_t *divergence = json_object_get(result, "divergence"), *identity = json_object();
    for (size_t i = 0; i < COUNT_OF(identifying_fields); i++) {
        json_t *value = json_object_get(divergence, identifying_fields[i]);
        json_object_set(identity, identifying_fields[i], value ? value : json_null());
    }
    return identity;
}

static const char *outcome_of(const json_t *recorded, const json_t *result) {
    const char *before = result_signature(recorded), *now = result_signature(result);
    if (now)
        return before && strcmp(before, now) == 0 ? "same" : "different";
    return result_is(result, "pass") ? "gone" : "unknown";
}

// Null if the trace does not say.
static json_t *has_changed(const json_t *recorded, const json_t *result, const char *key) {
    const json_t *before = json_object_get(json_object_get(recorded, "design"), key);
    const json_t *now = json_object_get(json_object_get(result, "design"), key);
    return json_is_string(before) && json_is_string(now) ? json_boolean(!json_equal(before, now))
                                                         : json_null();
}

static json_t *compare(const json_t *recorded, json_t *result, bool is_offline) {
    json_t *before = identify(recorded), *now = identify(result);
    bool is_exact = result_is(result, "diverged") && json_equal(before, now);
    json_decref(now);
    json_object_set_new(
        result, "replay",
        json_pack("{s:s, s:b, s:b, s:o, s:o, s:o}", "outcome", outcome_of(recorded, result),
                  "exact", is_exact, "offline", is_offline, "rtl_changed",
                  has_changed(recorded, result, "rtl_hash"), "tool_changed",
                  has_changed(recorded, result, "tool_version"), "recorded", before));
    return result;
}

json_t *replay_live(const trace *recorded, const design *built, const replay_options *options) {
    run_options how = {.trace_path = options->trace_path};
    return compare(recorded->result,
                   options->wave_path ? wave_run(recorded, built, options)
                                      : run_case(recorded->source, built, &how),
                   false);
}

json_t *replay_recorded_events(const trace *recorded) {
    return compare(recorded->result, replay_offline(recorded), true);
}

static bool is_set(const json_t *replay, const char *key) {
    return json_is_true(json_object_get(replay, key));
}

static void print_outcome(const json_t *replay, FILE *out) {
    const char *outcome = get_text(replay, "outcome");
    const json_t *recorded = json_object_get(replay, "recorded");
    if (is_set(replay, "exact")) {
        fputs("same: the recorded divergence, at the same instruction and cycle\n", out);
        return;
    }
    fprintf(out, "%s: %s; the trace has %s", outcome,
            strcmp(outcome, "same") == 0 ? "the recorded signature, though not in every detail"
            : strcmp(outcome, "different") == 0 ? "it fails in another way"
            : strcmp(outcome, "gone") == 0      ? "the case passes"
                                                : "the run reached no verdict on the RTL",
            get_text(recorded, "signature"));
    if (has_field(recorded, "index"))
        fprintf(out, " at instruction %" PRIu64, get_number(recorded, "index"));
    fprintf(out, ", cycle %" PRIu64 "\n", get_number(recorded, "cycle"));
}

void replay_print(const json_t *result, FILE *out) {
    const json_t *replay = json_object_get(result, "replay");
    fputc('\n', out);
    print_outcome(replay, out);
    if (is_set(replay, "offline"))
        fputs("The recorded events were checked again; no design was run.\n", out);
    if (is_set(replay, "rtl_changed"))
        fputs("The RTL's hash has changed since the trace was recorded.\n", out);
    if (is_set(replay, "tool_changed"))
        fputs("The trace was recorded with another Verilator, so flip-flops may start with other "
              "values.\n",
              out);
    if (has_field(result, "wave"))
        wave_print(json_object_get(result, "wave"), out);
}
