#include "harness/nightly/dispatch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/nightly/progress.h"
#include "harness/nightly/schedule.h"
#include "harness/nightly/store.h"
#include "harness/nightly/tally.h"
#include "harness/support/json_fields.h"

// A run keeps its own time limit. This is for a worker that is stuck outside the run.
enum { GRACE_SECONDS = 30 };
// The tally is saved ten times a second, or less often if that would take over 1% of a core.
static const double SAVE_SECONDS = 0.1, SAVE_COST_RATIO = 100;

typedef struct {
    running_night *night;
    pool *workers;
    progress shown;
    case_id *leftovers;
    size_t leftover_count;
    double began; // As if the night had never been interrupted.
    double save_at;
    bool has_unsaved;
} dispatcher;

static double note_time_spent(const dispatcher *self) {
    double seconds = monotonic_seconds() - self->began;
    json_object_set_new(self->night->tally, "seconds", json_real(seconds));
    return seconds;
}

static bool next_case(dispatcher *self, case_id *id) {
    if (self->leftover_count) {
        *id = self->leftovers[--self->leftover_count];
        return true;
    }
    uint64_t budget = self->night->work->budget_seconds;
    return (!budget || note_time_spent(self) < (double)budget) && schedule_take(self->night, id);
}

static bool fill_pool(dispatcher *self, failure *why) {
    task next = {.run = trial_run,
                 .context = self->night,
                 .deadline_seconds = (double)self->night->work->timeout_seconds + GRACE_SECONDS};
    while (pool_has_room(self->workers) && next_case(self, &next.id))
        if (!pool_start(self->workers, next, why))
            return false;
    return true;
}

// A full disk says nothing about the case, which must stay to be run again.
static bool check_space(const json_t *result, failure *why) {
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(get_text(result, "message"), strerror(causes[i])))
            return fail(why, "%s", get_text(result, "message"));
    return true;
}

static void record(dispatcher *self, task_ending ending) {
    running_night *night = self->night;
    const json_t *groups = json_object_get(night->tally, "groups");
    size_t groups_before = json_object_size(groups);
    schedule_done(night, ending.id);
    self->has_unsaved = true;
    if (!tally_add(night->tally, ending.id, ending.result, ending.seconds) &&
        has_field(ending.result, "trace")) {
        char *path = store_trace_path(night->options.directory, get_text(ending.result, "trace"));
        unlink(path);
        free(path);
    }
    if (json_object_size(groups) > groups_before)
        progress_new_group(&self->shown, ending.id, ending.result);
}

static bool collect(dispatcher *self, failure *why) {
    task_ending ending;
    if (!pool_collect(self->workers, &ending))
        return true;
    bool has_space = check_space(ending.result, why);
    if (has_space)
        record(self, ending);
    json_decref(ending.result);
    return has_space;
}

static bool save_if_due(dispatcher *self, failure *why) {
    double now = monotonic_seconds();
    note_time_spent(self);
    if (!self->has_unsaved || now < self->save_at)
        return true;
    self->has_unsaved = false;
    clock_t before = clock();
    bool saved = store_save(self->night->options.directory, self->night->tally, why);
    self->save_at =
        now + SAVE_SECONDS + SAVE_COST_RATIO * (double)(clock() - before) / CLOCKS_PER_SEC;
    return saved;
}

bool dispatch_cases(running_night *night, pool *workers, failure *why) {
    dispatcher self = {.night = night, .workers = workers, .shown = progress_begin(night)};
    self.began = monotonic_seconds() - json_number_value(json_object_get(night->tally, "seconds"));
    self.leftovers = schedule_leftovers(night, &self.leftover_count);
    bool healthy = true;
    while (healthy && !pool_interrupted(workers) && (healthy = fill_pool(&self, why)) &&
           !pool_is_idle(workers)) {
        healthy = collect(&self, why) && save_if_due(&self, why);
        progress_update(&self.shown);
    }
    progress_end(&self.shown);
    free(self.leftovers);
    return healthy;
}

static case_id example_id(const running_night *night, const json_t *example) {
    size_t index = get_number(example, "target");
    return (case_id){index, json_array_size(night->work->targets[index].files) +
                                get_number(example, "order")};
}

// The first examples of the buckets that are still to be shrunk.
static json_t *unshrunk_examples(const running_night *night) {
    json_t *examples = json_array(), *group;
    const char *key;
    json_object_foreach(json_object_get(night->tally, "groups"), key, group) {
        json_t *first = group_first(group);
        size_t index = get_number(first, "target");
        if (has_field(group, "signature") && has_field(first, "trace") &&
            !has_field(first, "shrunk") && index < night->work->target_count && night->built[index])
            json_array_append(examples, first);
    }
    return examples;
}

static bool collect_shrunk(running_night *night, pool *workers, const json_t *examples,
                           failure *why) {
    task_ending ending;
    if (!pool_collect(workers, &ending))
        return true;
    bool has_space = check_space(ending.result, why);
    for (size_t i = 0; has_space && i < json_array_size(examples); i++) {
        case_id id = example_id(night, json_array_get(examples, i));
        if (id.target == ending.id.target && id.position == ending.id.position)
            json_object_set(json_array_get(examples, i), "shrunk", ending.result);
    }
    json_decref(ending.result);
    return has_space && store_save(night->options.directory, night->tally, why);
}

bool dispatch_shrinking(running_night *night, pool *workers, failure *why) {
    json_t *examples = unshrunk_examples(night);
    size_t count = json_array_size(examples), started = 0;
    task next = {.run = trial_shrink,
                 .context = night,
                 .deadline_seconds = SHRINK_SECONDS + 2 * (double)night->work->timeout_seconds};
    if (count && !pool_interrupted(workers))
        fprintf(stderr, "nightly: shrinking the first case of %zu bucket%s\n", count,
                count == 1 ? "" : "s");
    bool healthy = true;
    while (healthy && !pool_interrupted(workers) && (started < count || !pool_is_idle(workers))) {
        if (started < count && pool_has_room(workers)) {
            next.id = example_id(night, json_array_get(examples, started++));
            healthy = pool_start(workers, next, why);
        } else {
            healthy = collect_shrunk(night, workers, examples, why);
        }
    }
    json_decref(examples);
    return healthy;
}
