// Decides which case runs next, and counts what comes back.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/nightly/night.h"
#include "harness/nightly/progress.h"
#include "harness/nightly/store.h"
#include "harness/nightly/tuner.h"
#include "harness/support/duration.h"

// A run keeps its own time limit. This is for a worker that is stuck outside the run.
enum { GRACE_SECONDS = 30 };
enum { CASES_FOR_A_PACE = 31 };
// The tally is saved ten times a second, or less often if that would take over 1% of a core.
static const double SAVE_SECONDS = 0.1, SAVE_COST_RATIO = 100;

typedef struct {
    running_night *running;
    const plan *work;
    tally *night;
    pool *workers;
    progress shown;
    LIST_OF(case_id) leftovers; // Pending when the tally was last saved.
    double began;               // As if the night had never been interrupted.
    double save_at;
    bool has_unsaved;
} dispatcher;

static bool can_run(const target *each) {
    return each->built || !each->planned;
}

// Takes the next case of the target that is furthest behind, so every file comes before any seed.
static bool take_case(const dispatcher *self, case_id *id) {
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < self->work->targets.count; i++) {
        const target *each = &self->work->targets.items[i];
        uint64_t position =
            tally_own_position(self->night, (case_id){i, self->night->targets.items[i].next});
        int64_t order = (int64_t)position - (int64_t)each->files.count;
        if (can_run(each) && position < target_case_count(self->work, each) && order < lowest) {
            lowest = order;
            *id = (case_id){i, position};
        }
    }
    if (lowest == INT64_MAX)
        return false;
    target_tally *entry = &self->night->targets.items[id->target];
    entry->next = id->position + 1;
    *(listed_number *)LIST_ADD(&entry->pending) = (listed_number){id->position};
    return true;
}

static bool next_case(dispatcher *self, case_id *id) {
    uint64_t budget = self->work->settings->budget_seconds;
    self->night->seconds = monotonic_seconds() - self->began;
    if (!self->leftovers.count)
        return (!budget || self->night->seconds < (double)budget) && take_case(self, id);
    *id = self->leftovers.items[--self->leftovers.count];
    return true;
}

static double run_seconds(const plan *work, case_id id) {
    const planned_design *planned = work->targets.items[id.target].planned;
    uint64_t usual = work->settings->timeout_seconds;
    return (double)(planned ? number_or(planned->options.timeout, usual) : usual);
}

static bool fill_pool(dispatcher *self, failure *why) {
    task next = {.run = trial_run, .context = self->running};
    while (pool_has_room(self->workers) && next_case(self, &next.id)) {
        next.deadline_seconds = 2 * run_seconds(self->work, next.id) + GRACE_SECONDS;
        self->night->targets.items[next.id.target].tuned_cases +=
            self->work->targets.items[next.id.target].tuned != NULL;
        if (!pool_start(self->workers, next, why))
            return false;
    }
    return true;
}

// A full disk says nothing about the case, which must stay to be run again.
static bool check_space(const char *message, failure *why) {
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; message && i < COUNT_OF(causes); i++)
        if (strstr(message, strerror(causes[i])))
            return fail(why, "%s", message);
    return true;
}

static void announce_bucket(const bucket *found) {
    char *line =
        format_string("nightly: %s, %s: %s%s%s", found->targets.items->name,
                      found->examples.items->name, verdict_words[found->verdict],
                      found->signature ? " " : "", found->signature ? found->signature : "");

    progress_remark(line);
    free(line);
}

static void record(dispatcher *self, case_id id, run_result *result, double seconds) {
    tally *night = self->night;
    number_list *pending = &night->targets.items[id.target].pending;
    FOR_EACH (listed_number, each, *pending)
        if (each->value == id.position)
            *each = pending->items[--pending->count];
    self->has_unsaved = true;
    size_t buckets_before = night->buckets.count;
    if (!tally_add(night, id, result, seconds) && result->trace) {
        char *path = store_trace_path(self->running->directory, result->trace);
        unlink(path);
        free(path);
    }
    if (night->buckets.count > buckets_before)
        announce_bucket(&night->buckets.items[buckets_before]);
}

static bool collect(dispatcher *self, failure *why) {
    task_ending ending;
    if (!pool_collect(self->workers, &ending))
        return true;
    run_result *result = result_from_reply(ending.result, why);
    bool has_space = check_space(result->message, why);
    if (has_space)
        record(self, ending.id, result, ending.seconds);
    result_free(result);
    return has_space;
}

static bool save_if_due(dispatcher *self, failure *why) {
    double now = monotonic_seconds();
    self->night->seconds = now - self->began;
    if (!self->has_unsaved || now < self->save_at)
        return true;
    self->has_unsaved = false;
    clock_t before = clock();
    tally_name_bins(self->night);
    bool saved = store_save(self->running->directory, self->night, why);
    self->save_at =
        now + SAVE_SECONDS + SAVE_COST_RATIO * (double)(clock() - before) / CLOCKS_PER_SEC;
    return saved;
}

typedef struct {
    uint64_t cases, planned, diverged, errors;
    double seconds_left; // Infinite until it can be told.
} standing;

static standing standing_of(const dispatcher *self) {
    const tally *night = self->night;
    standing now = {.seconds_left = INFINITY};
    FOR_EACH (target_tally, each, night->targets) {
        now.cases += each->totals.cases;
        now.diverged += each->totals.diverged;
        now.errors += each->totals.errors;
        now.planned += each->problem ? each->totals.cases : each->planned;
    }
    if (now.cases)
        now.seconds_left = night->seconds / (double)now.cases * (double)(now.planned - now.cases);
    double budget = (double)self->work->settings->budget_seconds;
    if (budget > 0)
        now.seconds_left = fmin(now.seconds_left, fmax(budget - night->seconds, 0));
    return now;
}

static void show_progress(dispatcher *self, bool is_last) {
    const tally *night = self->night;
    standing now = standing_of(self);
    char line[256];
    snprintf(line, sizeof line, "nightly: %s%s%s cases, %s diverged, %s errors",
             count_text(now.cases).text, night->seeds.is_open ? "" : " of ",
             night->seeds.is_open ? "" : count_text(now.planned).text,
             count_text(now.diverged).text, count_text(now.errors).text);
    if (is_last)
        progress_remark(line);
    else
        progress_show(&self->shown, line, now.seconds_left);
}

// The first cases say little about the pace of the rest.
static double seconds_to_count_on(const dispatcher *self) {
    standing now = standing_of(self);
    return self->night->seeds.is_open || now.cases >= CASES_FOR_A_PACE ? now.seconds_left : 0;
}

bool dispatch_cases(running_night *running, pool *workers, failure *why) {
    dispatcher self = {running, running->work, running->work->night, workers,
                       .began = monotonic_seconds() - running->work->night->seconds};
    uint64_t cases = 0;
    for (size_t i = 0; i < self.work->targets.count; i++) {
        cases += self.night->targets.items[i].totals.cases;
        FOR_EACH (listed_number, each, self.night->targets.items[i].pending)
            if (can_run(&self.work->targets.items[i]))
                *(case_id *)LIST_ADD(&self.leftovers) = (case_id){i, each->value};
    }
    if (cases)
        fprintf(stderr, "nightly: resuming after %s\n", counted(cases, "case").text);
    bool healthy = true;
    tuner tuning = tuner_create(running);
    while (healthy && !pool_interrupted(workers) && (healthy = fill_pool(&self, why)) &&
           !pool_is_idle(workers)) {
        if (progress_is_due(&self.shown))
            show_progress(&self, false);
        tuner_poll(&tuning, seconds_to_count_on(&self));
        healthy = collect(&self, why) && save_if_due(&self, why);
    }
    show_progress(&self, true);
    const night_settings *settings = self.work->settings;
    tuner_end(&tuning, workers, healthy && settings->tune == TUNE_ON && !settings->budget_seconds);
    tally_name_bins(self.night);
    free(self.leftovers.items);
    return healthy;
}

static bool needs_shrinking(const plan *work, const bucket *found) {
    const example *first = found->examples.items;
    return found->signature && first->trace && !first->shrunk &&
           work->targets.items[first->target].built;
}

static bool collect_shrunk(running_night *self, pool *workers, failure *why) {
    task_ending ending;
    if (!pool_collect(workers, &ending))
        return true;
    shrunk_case *shrunk = allocate_zeroed(1, sizeof *shrunk);
    record_from_json(&shrunk_layout, ending.result, shrunk, why);
    json_decref(ending.result);
    bool has_space = check_space(shrunk->message, why);
    FOR_EACH (bucket, found, self->work->night->buckets) {
        example *first = found->examples.items;
        if (has_space && first->target == ending.id.target &&
            first->position == ending.id.position) {
            first->shrunk = shrunk;
            shrunk = NULL;
        }
    }
    record_clear(&example_layout, &(example){.shrunk = shrunk});
    return has_space && store_save(self->directory, self->work->night, why);
}

bool dispatch_shrinking(running_night *self, pool *workers, failure *why) {
    size_t count = 0;
    FOR_EACH (bucket, found, self->work->night->buckets)
        count += needs_shrinking(self->work, found);
    if (count && !pool_interrupted(workers))
        fprintf(stderr, "nightly: shrinking the first case of %s\n", counted(count, "bucket").text);
    bool healthy = true;
    FOR_EACH (bucket, found, self->work->night->buckets) {
        while (healthy && !pool_interrupted(workers) && !pool_has_room(workers))
            healthy = collect_shrunk(self, workers, why);
        case_id id = {found->examples.items->target, found->examples.items->position};
        if (healthy && !pool_interrupted(workers) && needs_shrinking(self->work, found))
            healthy = pool_start(
                workers,
                (task){trial_shrink, self, id, SHRINK_SECONDS + 2 * run_seconds(self->work, id)},
                why);
    }
    while (healthy && !pool_interrupted(workers) && !pool_is_idle(workers))
        healthy = collect_shrunk(self, workers, why);
    return healthy;
}
