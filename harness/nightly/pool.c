#include "harness/nightly/pool.h"

#include <signal.h>
#include <stdlib.h>

#include "harness/result/run_result.h"
#include "harness/support/child.h"
#include "harness/support/duration.h"

static const double WAIT_SECONDS = 0.2;

// The first `running` of both arrays are in use.
struct pool {
    task *tasks;
    child_process *children;
    unsigned slots, running;
    sigset_t stop_signals, previous_mask;
};

pool *pool_create(unsigned slots) {
    pool *workers = allocate_zeroed(1, sizeof *workers);
    workers->tasks = allocate_zeroed(slots, sizeof *workers->tasks);
    workers->children = allocate_zeroed(slots, sizeof *workers->children);
    workers->slots = slots;
    sigemptyset(&workers->stop_signals);
    sigaddset(&workers->stop_signals, SIGINT);
    sigaddset(&workers->stop_signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &workers->stop_signals, &workers->previous_mask);
    return workers;
}

bool pool_has_room(const pool *workers) {
    return workers->running < workers->slots;
}

bool pool_is_idle(const pool *workers) {
    return workers->running == 0;
}

bool pool_interrupted(const pool *workers) {
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &workers->stop_signals);
    return !sigisemptyset(&pending);
}

static json_t *run_task(void *context) {
    const task *work = context;
    return work->run(work->context, work->id);
}

bool pool_start(pool *workers, task next, failure *why) {
    child_job job = {run_task, &next, next.deadline_seconds, .is_group = true};
    if (!child_start(&workers->children[workers->running], &job, why))
        return fail(why, "cannot run a case: %s; try a smaller -j", why->message);
    workers->tasks[workers->running++] = next;
    return true;
}

bool pool_collect(pool *workers, task_ending *ending) {
    size_t slot = child_wait(workers->children, workers->running, WAIT_SECONDS);
    if (slot == workers->running || pool_interrupted(workers))
        return false;
    failure why;
    ending->id = workers->tasks[slot].id;
    ending->seconds = monotonic_seconds() - workers->children[slot].started;
    if (!(ending->result = child_finish(&workers->children[slot], &why)))
        ending->result = result_into_json(result_of_failure(&why));
    workers->running--;
    workers->tasks[slot] = workers->tasks[workers->running];
    workers->children[slot] = workers->children[workers->running];
    return true;
}

void pool_destroy(pool *workers) {
    while (workers->running)
        json_decref(child_finish(&workers->children[--workers->running], &(failure){0}));
    // Taking the pending signals lets the owner go on to save and report.
    while (sigtimedwait(&workers->stop_signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &workers->previous_mask, NULL);
    free(workers->tasks);
    free(workers->children);
    free(workers);
}
