// Checks that need no simulator.
#include "harness/blame/blame.h"
#include "harness/events/event_log.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"
#include "harness/trace/recording.h"

// The checker finds a later fault when the RTL gets there.
enum { PREFLIGHT_STEPS = 2000 };

run_result *preflight_fault(const test_case *source, const model_outcome *outcome) {
    failure why;
    if (outcome->ending == MODEL_FAILED && !fail(&why, "%s", outcome->rule))
        return result_of_failure(&why);
    if (outcome->ending != MODEL_FAULTED && outcome->ending != MODEL_UNSUPPORTED)
        return NULL;
    run_result *result = result_new(
        outcome->ending == MODEL_FAULTED ? VERDICT_ILLEGAL : VERDICT_UNSUPPORTED, source);
    result_fault(result, outcome->slice, outcome->index, outcome->pc, outcome->rule);
    return result;
}

run_result *preflight(const test_case *source) {
    model_outcome outcome = model_run(
        source, NULL, &(model_run_options){.step_limit = PREFLIGHT_STEPS, .for_hardware = true});
    return preflight_fault(source, &outcome);
}

static bool feed(void *context, const event *next) {
    checker_feed(context, next);
    return true;
}

run_result *check_event_log(const test_case *source, const char *log_path,
                            optional_number hang_cycles, const char *trace_path) {
    checker *judge = checker_create(
        source, &(checker_options){.hang_cycles = number_or(hang_cycles, DEFAULT_HANG_CYCLES),
                                   .stream_name = log_path});
    failure why;
    run_result *result =
        event_log_read(log_path, source->isa, source->slice_count, feed, judge, &why)
            ? blame_result(judge)
            : result_of_failure(&why);
    if (trace_path && result->verdict == VERDICT_DIVERGED)
        recording_save(judge, source, result, trace_path);
    checker_destroy(judge);
    return result;
}

run_result *replay_offline(const trace *recorded) {
    const test_case *source = recorded->source;
    checker_options options = {
        .hang_cycles = larger(get_number(recorded->inputs, "hang_cycles"), 1),
        .is_passive = json_is_true(json_object_get(recorded->inputs, "passive")),
        .resume_from = recorded->inputs,
        .stream_name = "the trace's events"};
    checker *judge = checker_create(source, &options);
    failure why;
    run_result *result = event_log_parse(options.stream_name, &recorded->window, source->isa,
                                         source->slice_count, feed, judge, &why)
                             ? blame_result(judge)
                             : result_of_failure(&why);
    result->design = json_incref(recorded->result->design);
    checker_destroy(judge);
    return result;
}
