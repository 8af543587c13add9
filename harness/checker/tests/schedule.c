#include "harness/checker/tests/schedule.h"

#include "harness/events/event_log.h"

typedef struct {
    bool is_issued, is_started, is_done;
    unsigned written;
} progress;

static bool writes_from(const job *which, unsigned first, unsigned cell) {
    for (unsigned k = first; k < which->write_count; k++)
        if (which->writes[k].cell == cell)
            return true;
    return false;
}

// Few cells and few values, so that writes often meet and often look alike.
static void draw_job(job *made, rng *random, unsigned units, unsigned values) {
    *made = (job){.unit = rng_below(random, units),
                  .write_count = rng_below(random, MOST_JOB_WRITES + 1)};
    for (unsigned k = 0, cell = 0; k < made->write_count; k++) {
        cell = (k && rng_percent(random, 50) ? cell + 1 : rng_below(random, 64)) % USED_CELLS;
        made->writes[k] = (cell_write){cell, rng_below(random, values)};
    }
    bool lists_rewrites = rng_percent(random, 50);
    for (unsigned k = 0; k < made->write_count; k++)
        if (lists_rewrites || !writes_from(made, k + 1, made->writes[k].cell))
            made->words[k] = TOY_WRITE(made->writes[k].cell, made->writes[k].value);
}

static void add_line(schedule *plan, log_line line) {
    plan->lines[plan->line_count++] = line;
}

static bool may_write(const schedule *plan, const progress *jobs, unsigned index) {
    const job *writer = &plan->jobs[index];
    if (jobs[index].written == writer->write_count)
        return false;
    for (unsigned older = 0; older < index; older++)
        if (writes_from(&plan->jobs[older], jobs[older].written,
                        writer->writes[jobs[index].written].cell))
            return false;
    return true;
}

static void add_write(schedule *plan, progress *jobs, unsigned index, rng *random) {
    const cell_write *writes = plan->jobs[index].writes;
    unsigned first = jobs[index].written, *next = &jobs[index].written;
    do
        ++*next;
    while (may_write(plan, jobs, index) && writes[*next].cell == writes[*next - 1].cell + 1 &&
           rng_percent(random, 70));
    add_line(plan, (log_line){LINE_WRITE, index, first, *next - first});
}

static void add_run(schedule *plan, progress *jobs, unsigned first, unsigned end, rng *random) {
    unsigned window = rng_between(random, 2, 8), oldest = first;
    add_line(plan, (log_line){.kind = LINE_BEGIN});
    while (oldest < end) {
        unsigned index = oldest + rng_below(random, window);
        if (index >= end || (index > first && !jobs[index - 1].is_issued))
            continue;
        progress *now = &jobs[index];
        if (!now->is_issued || !now->is_started) {
            add_line(plan, (log_line){.kind = now->is_issued ? LINE_START : LINE_ISSUE, index});
            now->is_started = now->is_issued;
            now->is_issued = true;
        } else if (may_write(plan, jobs, index)) {
            add_write(plan, jobs, index, random);
        } else if (now->written == plan->jobs[index].write_count && !now->is_done &&
                   rng_percent(random, 40)) {
            add_line(plan, (log_line){.kind = LINE_DONE, index});
            now->is_done = true;
        }
        while (oldest < end && jobs[oldest].is_done)
            oldest++;
    }
}

void schedule_draw(schedule *made, rng *random) {
    *made =
        (schedule){.job_count = rng_between(random, 2, rng_percent(random, 90) ? 6 : MOST_JOBS)};
    made->first_run_count =
        rng_percent(random, 25) ? rng_between(random, 1, made->job_count) : made->job_count;
    unsigned units = rng_between(random, 1, TOY_UNITS), values = rng_between(random, 2, 9);
    for (unsigned index = 0; index < made->job_count; index++)
        do
            draw_job(&made->jobs[index], random, units, values);
        while (!index && !made->jobs[0].write_count);
    progress jobs[MOST_JOBS] = {0};
    add_run(made, jobs, 0, made->first_run_count, random);
    if (made->first_run_count < made->job_count) {
        add_line(made, (log_line){.kind = LINE_RESET, .job = rng_below(random, 2)});
        add_run(made, jobs, made->first_run_count, made->job_count, random);
    }
    add_line(made, (log_line){.kind = LINE_HALT});
    add_line(made, (log_line){.kind = LINE_END});
}

test_case *schedule_case(const schedule *plan) {
    isa_config config = config_defaults(toy_isa());
    test_case *source = case_create(toy_isa(), &config, "schedule");
    for (unsigned index = 0; index < plan->job_count; index++) {
        if (index == plan->first_run_count)
            case_add_run(source);
        case_append_words(source, 0, plan->jobs[index].words, TOY_WORDS);
    }
    return source;
}

static void print_line(const schedule *plan, const log_line *line, byte_buffer *log) {
    static const char *const keywords[] = {"begin", "issue", "start", "cell",
                                           "done",  "reset", "halt",  "end"};
    const job *owner = &plan->jobs[line->job];
    buffer_print(log, "%s", keywords[line->kind]);
    if (line->kind == LINE_ISSUE) {
        buffer_print(log, " %u %u", line->job,
                     line->job - (line->job < plan->first_run_count ? 0 : plan->first_run_count));
        for (unsigned k = 0; k < TOY_WORDS; k++)
            buffer_print(log, " %x", owner->words[k]);
    } else if (line->kind == LINE_START) {
        buffer_print(log, " %u %u", line->job, owner->unit);
    } else if (line->kind == LINE_WRITE) {
        buffer_print(log, " %u %u", owner->unit, owner->writes[line->first_write].cell);
        for (unsigned k = 0; k < line->write_count; k++)
            buffer_print(log, " %x", owner->writes[line->first_write + k].value);
    } else if (line->kind == LINE_DONE) {
        buffer_print(log, " %u", line->job);
    } else if (line->kind == LINE_RESET && line->job) {
        buffer_print(log, " 0"); // With a count, and without.
    }
}

void schedule_print(const schedule *plan, byte_buffer *log) {
    event_log_append_header(log);
    for (unsigned place = 0; place < plan->line_count; place++) {
        buffer_print(log, "%u 0 ", place + 1);
        print_line(plan, &plan->lines[place], log);
        buffer_print(log, "\n");
    }
}
