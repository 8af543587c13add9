// Runs tasks side by side, each in a process group of its own that cannot outlive the pool's owner.
#ifndef HARNESS_NIGHTLY_POOL_H
#define HARNESS_NIGHTLY_POOL_H

#include <jansson.h>
#include <stdint.h>

#include "harness/support/failure.h"

typedef struct pool pool;

typedef struct {
    size_t target;
    uint64_t position;
} case_id;

typedef struct {
    json_t *(*run)(const void *context, case_id id); // Called in the new process.
    const void *context;
    case_id id;
    double deadline_seconds; // It is killed after this long.
} task;

typedef struct {
    case_id id;
    json_t *result; // What `run` returned, or a result with the verdict "error".
    double seconds;
} task_ending;

// Until pool_destroy, SIGINT and SIGTERM only set what pool_interrupted returns.
pool *pool_create(unsigned slots);
void pool_destroy(pool *workers); // Kills what still runs.

bool pool_has_room(const pool *workers);
bool pool_is_idle(const pool *workers);
bool pool_interrupted(const pool *workers);

bool pool_start(pool *workers, task next, failure *why);
// Waits up to a fraction of a second. False if no task ended, or after an interrupt.
bool pool_collect(pool *workers, task_ending *ending);

#endif
