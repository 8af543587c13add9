#include "harness/checker/tests/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "harness/blame/blame.h"
#include "harness/blame/history.h"
#include "harness/events/event_log.h"
#include "harness/run/run.h"
#include "harness/trace/window.h"

static test_case *case_of(const scenario *run) {
    isa_config config = config_defaults(&isa_otpu);
    failure why;
    assert_true(config_set(&isa_otpu, &config, "S", run->programs[1][0][0] ? 2 : 1, &why));
    assert_true(isa_resolve_config(&config, &why));
    test_case *source = case_create(&isa_otpu, &config, "scenario");
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        for (size_t pc = 0; pc < SCENARIO_LENGTH && run->programs[slice][pc][0]; pc++)
            case_append_words(source, slice, run->programs[slice][pc], ISA_MAX_WORDS);
    for (size_t i = 0; i < COUNT_OF(run->host_writes) && run->host_writes[i].cycle; i++)
        case_add_host_write(source, 0, run->host_writes[i]);
    return source;
}

static bool feed(void *judge, const event *next) {
    checker_feed(judge, next);
    return true;
}

static void play_line(checker *judge, const scenario *run, const char *line) {
    char *rest;
    uint64_t cycle = strtoull(line, &rest, 10), slice = strtoull(rest, &rest, 10);
    if (strncmp(rest, " audit ", 7) == 0) {
        uint64_t address = strtoull(rest + 7, &rest, 10);
        uint32_t value = (uint32_t)strtoul(rest, NULL, 16);
        checker_feed(judge, &(event){.kind = EVENT_AUDIT,
                                     .stride = 1,
                                     .cycle = cycle,
                                     .space = LOCKSTEP_OTPU_TMEM,
                                     .address = address,
                                     .count = 1,
                                     .data = &value});
        return;
    }
    byte_buffer log = {0};
    event_log_append_header(&log);
    line += strspn(line, " ");
    buffer_append(&log, line, strlen(line));
    for (unsigned i = 0; strncmp(rest, " issue ", 7) == 0 && i < ISA_MAX_WORDS; i++) {
        char word[16];
        snprintf(word, sizeof word, " %08x",
                 run->programs[slice][strtoul(strrchr(line, ' '), NULL, 10)][i]);
        buffer_append(&log, word, strlen(word));
    }
    buffer_append(&log, "\n", 1);
    failure why;
    if (!event_log_parse(line, &log, &isa_otpu, 2, feed, judge, &why))
        fail_msg("%s", why.message);
    buffer_free(&log);
}

static void assert_same_offline(const checker *judge, test_case *source, json_t *result) {
    static const char *const fields[] = {"signature", "slice", "index", "location", "actual"};
    trace recorded = {.source = source,
                      .result = result_from_json(result, &(failure){0}),
                      .inputs = history_inputs(judge)};
    window_write(judge, &recorded.window);
    json_t *again = result_into_json(replay_offline(&recorded));
    assert_string_equal(get_text(again, "verdict"), "diverged");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!json_equal(json_object_get(json_object_get(result, "divergence"), fields[i]),
                        json_object_get(json_object_get(again, "divergence"), fields[i])))
            fail_msg("offline, the %s differs", fields[i]);
    json_decref(again);
    result_free(recorded.result);
    json_decref(recorded.inputs);
    buffer_free(&recorded.window);
}

json_t *concluded_result(checker *judge, test_case *source) {
    json_t *result = result_into_json(blame_result(judge));
    if (has_field(result, "divergence"))
        assert_same_offline(judge, source, result);
    return result;
}

json_t *scenario_result(const scenario *run) {
    test_case *source = case_of(run);
    checker *judge = checker_create(source, &(checker_options){.hang_cycles = DEFAULT_HANG_CYCLES});
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        checker_feed(judge, &(event){.kind = EVENT_BEGIN, .slice = (uint8_t)slice});
    char *lines = copy_string(run->events), *rest = lines;
    for (char *line = strsep(&rest, ";"); rest; line = strsep(&rest, ";"))
        play_line(judge, run, line);
    free(lines);
    json_t *result = concluded_result(judge, source);
    checker_destroy(judge);
    case_destroy(source);
    return result;
}

void assert_verdict(const scenario *run, const char *verdict) {
    json_t *result = scenario_result(run);
    assert_string_equal(get_text(result, "verdict"), verdict);
    json_decref(result);
}

json_t *assert_blamed(const scenario *run, const char *kind, unsigned slice, uint64_t index) {
    json_t *result = scenario_result(run);
    assert_string_equal(get_text(result, "verdict"), "diverged");
    json_t *divergence = json_incref(json_object_get(result, "divergence"));
    json_decref(result);
    assert_string_equal(get_text(divergence, "kind"), kind);
    assert_int_equal(get_number(divergence, "slice"), slice);
    assert_int_equal(get_number(divergence, "index"), index);
    return divergence;
}
