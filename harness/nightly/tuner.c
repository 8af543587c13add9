#include "harness/nightly/tuner.h"

#include <stdlib.h>

#include "harness/nightly/progress.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"
#include "harness/verilator/build.h"

enum { TRAINING_CASES = 4, TRAINING_CYCLES = 20000 };
// Tuning costs about four quick builds and saves a third of the time or more, so it is repaid after
// twelve. The margin is for designs that gain less.
static const double BUILDS_TO_REPAY = 30;
static const double WAIT_SECONDS = 0.2;

static target *current(const tuner *self) {
    return &self->running->work->targets.items[self->target];
}

static bool train(const design *profiling, void *context, failure *why) {
    const tuner *self = context;
    const plan *work = self->running->work;
    uint64_t count = smaller(target_case_count(work, current(self)), TRAINING_CASES);
    for (case_id id = {self->target, 0}; id.position < count; id.position++) {
        trace loaded;
        if (!plan_load_case(work, id, &loaded, why))
            continue;
        design timed = plan_timed_design(work, id, &loaded, profiling);
        timed.options.max_cycles = known_number(TRAINING_CYCLES);
        result_free(
            run_case(loaded.source, &timed,
                     &(run_options){.output_path = "/dev/null",
                                    .timeout_seconds = (unsigned)work->settings->timeout_seconds}));
        trace_free(&loaded);
    }
    return true;
}

static json_t *build(void *context) {
    const target *its = current(context);
    failure why;
    json_t *reply = json_object();
    if (!design_tune(its->built, &its->config, train, context, &why))
        set_text(reply, "message", why.message);
    return reply;
}

tuner tuner_create(const running_night *running) {
    FOR_EACH (target, each, running->work->targets)
        if (each->built && running->work->settings->tune != TUNE_OFF)
            each->tuned = design_tune(each->built, &each->config, NULL, NULL, &(failure){0});
    return (tuner){.running = running};
}

// A failure costs only speed, so it is a note.
static void take_build(tuner *self) {
    target *its = current(self);
    failure why;
    json_t *reply = child_finish(&self->builder, &why);
    if (has_field(reply, "message"))
        fail(&why, "%s", get_text(reply, "message"));
    else if (reply)
        its->tuned = design_tune(its->built, &its->config, NULL, NULL, &why);
    if (!its->tuned)
        strings_take(
            &self->running->work->night->notes,
            format_string("%s stayed on its quick build: %s", its->planned->name, why.message));
    json_decref(reply);
    self->is_building = false;
    self->target++;
}

static bool is_repaid(const tuner *self, double seconds_left) {
    const plan *work = self->running->work;
    double core_seconds = seconds_left * self->running->jobs * (double)work->night->shard_count /
                          (double)work->targets.count;
    return work->settings->tune == TUNE_ON ||
           (work->settings->tune == TUNE_AUTO &&
            core_seconds > BUILDS_TO_REPAY * (current(self)->built->build_seconds + 1));
}

void tuner_poll(tuner *self, double seconds_left) {
    size_t count = self->running->work->targets.count;
    if (self->is_building && child_wait(&self->builder, 1, 0) == 0)
        take_build(self);
    while (self->target < count && (!current(self)->built || current(self)->tuned))
        self->target++;
    if (!self->is_building && self->target < count && is_repaid(self, seconds_left))
        self->is_building =
            child_start(&self->builder, &(child_job){build, self, .is_group = true}, &(failure){0});
}

void tuner_end(tuner *self, const pool *workers, bool waits) {
    if (self->is_building && waits)
        progress_remark("nightly: waiting for the tuned build, which later nights will use");
    while (self->is_building && waits && !pool_interrupted(workers)) {
        child_wait(&self->builder, 1, WAIT_SECONDS);
        tuner_poll(self, 0);
    }
    if (self->is_building)
        json_decref(child_finish(&self->builder, &(failure){0}));
}
