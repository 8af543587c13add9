#include "harness/run/offline.h"

#include "harness/events/event_log.h"
#include "harness/result/result.h"
#include "harness/run/recording.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static bool feed(void *context, const event *next) {
    checker_feed(context, next);
    return true;
}

json_t *check_event_log(const test_case *source, const char *log_path, optional_number hang_cycles,
                        const char *trace_path) {
    checker *judge = checker_create(
        source, &(checker_options){.hang_cycles = number_or(hang_cycles, DEFAULT_HANG_CYCLES)});
    failure why;
    json_t *result = event_log_read(log_path, source->isa, source->slice_count, feed, judge, &why)
                         ? checker_finish(judge)
                         : result_from_failure(&why);
    if (trace_path && result_is(result, "diverged"))
        recording_save(judge, source, result, trace_path);
    checker_destroy(judge);
    return result;
}

json_t *replay_offline(const trace *recorded) {
    const test_case *source = recorded->source;
    checker_options options = {
        .hang_cycles = larger(get_number(recorded->inputs, "hang_cycles"), 1),
        .is_passive = json_is_true(json_object_get(recorded->inputs, "passive")),
        .resume_from = recorded->inputs};
    checker *judge = checker_create(source, &options);
    failure why;
    json_t *result = event_log_parse("the trace's events", &recorded->window, source->isa,
                                     source->slice_count, feed, judge, &why)
                         ? checker_finish(judge)
                         : result_from_failure(&why);
    if (has_field(recorded->result, "design"))
        json_object_set(result, "design", json_object_get(recorded->result, "design"));
    checker_destroy(judge);
    return result;
}
