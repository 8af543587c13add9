// Correct logs pass, and a damaged one passes only if correct hardware could still have given it.
// PROPERTY_SEEDS asks for more seeds.
#include <stdlib.h>
#include <string.h>

#include "harness/checker/tests/scenario.h"
#include "harness/checker/tests/schedule.h"
#include "harness/events/event_log.h"

enum { NONE = -1 };

static unsigned seed_count(unsigned usual) {
    const char *text = getenv("PROPERTY_SEEDS");
    return text ? (unsigned)strtoul(text, NULL, 10) : usual;
}

static bool feed(void *judge, const event *next) {
    checker_feed(judge, next);
    return true;
}

static bool log_passes(test_case *source, const byte_buffer *log) {
    checker *judge = checker_create(source, &(checker_options){.hang_cycles = DEFAULT_HANG_CYCLES});
    bool is_read = event_log_parse("log", log, source->isa, 1, feed, judge, &(failure){0});
    json_t *result = concluded_result(judge, source);
    bool has_passed = is_read && strcmp(get_text(result, "verdict"), "pass") == 0;
    json_decref(result);
    checker_destroy(judge);
    return has_passed;
}

// Where each instruction's lines are, from 1; 0 for none.
typedef struct {
    const schedule *plan;
    unsigned start[MOST_JOBS], done[MOST_JOBS];
} reading;

static bool runs_every_job_once(reading *log) {
    const schedule *plan = log->plan;
    unsigned issued = 0, done = 0, run_end = 0;
    line_kind state = LINE_RESET;
    for (unsigned place = 1; place < plan->line_count; place++) {
        const log_line *line = &plan->lines[place - 1];
        bool is_running = state == LINE_BEGIN, is_wrong = line->kind == LINE_END;
        if (line->kind == LINE_BEGIN && !is_running) {
            run_end = run_end ? plan->job_count : plan->first_run_count;
            is_wrong = issued == run_end;
            state = LINE_BEGIN;
        } else if ((line->kind == LINE_RESET || line->kind == LINE_HALT) && is_running) {
            is_wrong = done < run_end;
            state = line->kind;
        } else if (line->kind == LINE_ISSUE) {
            is_wrong = !is_running || line->job != issued++ || issued > run_end;
        } else if (line->kind == LINE_START || line->kind == LINE_DONE) {
            unsigned *seen = line->kind == LINE_START ? log->start : log->done;
            is_wrong = line->job >= issued || seen[line->job] || log->done[line->job];
            seen[line->job] = place;
            done += line->kind == LINE_DONE;
        }
        if (is_wrong)
            return false;
    }
    return done == plan->job_count && state == LINE_HALT &&
           plan->lines[plan->line_count - 1].kind == LINE_END;
}

static int last_value(const cell_write *writes, unsigned count, unsigned cell) {
    while (count--)
        if (writes[count].cell == cell)
            return (int)writes[count].value;
    return NONE;
}

static int final_value(const schedule *plan, int index, unsigned cell) {
    return index == NONE
               ? NONE
               : last_value(plan->jobs[index].writes, plan->jobs[index].write_count, cell);
}

static bool is_running_on(const reading *log, int index, unsigned unit, unsigned place) {
    return index != NONE && log->plan->jobs[index].unit == unit && log->start[index] &&
           log->start[index] < place && place < log->done[index];
}

// Tries every way to share the cell's writes from `place` on among its writers, in program order.
// So far `writer` has written it, and last with `held`.
static bool explains(const reading *log, unsigned cell, unsigned place, int writer, int held) {
    const schedule *plan = log->plan;
    int next = writer + 1;
    while (next < (int)plan->job_count && final_value(plan, next, cell) == NONE)
        next++;
    next = next < (int)plan->job_count ? next : NONE;
    bool is_finished = held == final_value(plan, writer, cell);
    for (; place <= plan->line_count; place++) {
        const log_line *line = &plan->lines[place - 1];
        const job *source = &plan->jobs[line->job];
        int value = last_value(source->writes + line->first_write, line->write_count, cell);
        if (value != NONE)
            return (is_finished && is_running_on(log, next, source->unit, place) &&
                    explains(log, cell, place + 1, next, value)) ||
                   (is_running_on(log, writer, source->unit, place) &&
                    explains(log, cell, place + 1, writer, value));
    }
    return is_finished && next == NONE;
}

static bool is_correct(const schedule *plan) {
    reading log = {.plan = plan};
    bool is_good = runs_every_job_once(&log);
    for (unsigned cell = 0; is_good && cell < USED_CELLS; cell++)
        is_good = explains(&log, cell, 1, NONE, NONE);
    return is_good;
}

static void assert_judged(const schedule *plan, bool should_pass, unsigned seed) {
    test_case *source = schedule_case(plan);
    byte_buffer log = {0};
    schedule_print(plan, &log);
    if (log_passes(source, &log) != should_pass) {
        fwrite(log.bytes, 1, log.size, stderr);
        fail_msg("seed %u: this log should %s", seed, should_pass ? "pass" : "not pass");
    }
    buffer_free(&log);
    case_destroy(source);
}

static void correct_logs_pass(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < seed_count(3000); seed++) {
        schedule plan;
        schedule_draw(&plan, &(rng){seed});
        assert_true(is_correct(&plan));
        assert_judged(&plan, true, seed);
    }
}

static void damage(schedule *plan, rng *random) {
    enum { DELETE, DUPLICATE, MOVE } how = rng_below(random, 3);
    unsigned from = rng_below(random, plan->line_count);
    log_line line = plan->lines[from], *lines = plan->lines;
    if (how != DUPLICATE)
        memmove(lines + from, lines + from + 1, (--plan->line_count - from) * sizeof line);
    if (how == DELETE)
        return;
    unsigned to = rng_percent(random, 50) ? from + rng_below(random, 7) + plan->line_count - 2
                                          : rng_below(random, MOST_LINES);
    to %= plan->line_count + 1;
    memmove(lines + to + 1, lines + to, (plan->line_count++ - to) * sizeof line);
    lines[to] = line;
}

static void a_damaged_log_passes_only_if_it_says_the_same(void **state) {
    (void)state;
    unsigned seeds = seed_count(4000), harmless = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        rng random = {seed};
        schedule plan;
        schedule_draw(&plan, &random);
        for (unsigned times = rng_percent(&random, 80) ? 1 : 2; times; times--)
            damage(&plan, &random);
        bool is_harmless = is_correct(&plan);
        harmless += is_harmless;
        assert_judged(&plan, is_harmless, seed);
    }
    assert_in_range(harmless, seeds / 10, seeds / 2);
}

static void a_log_cut_at_any_byte_does_not_pass(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 3; seed++) {
        schedule plan;
        schedule_draw(&plan, &(rng){seed});
        test_case *source = schedule_case(&plan);
        byte_buffer log = {0};
        schedule_print(&plan, &log);
        log.size--; // The last newline says nothing.
        assert_true(log_passes(source, &log));
        while (--log.size)
            assert_false(log_passes(source, &log));
        buffer_free(&log);
        case_destroy(source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_logs_pass),
        cmocka_unit_test(a_damaged_log_passes_only_if_it_says_the_same),
        cmocka_unit_test(a_log_cut_at_any_byte_does_not_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
