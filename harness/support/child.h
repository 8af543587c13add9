// Runs a job in a forked process, within limits, and brings back its reply. The process cannot
// outlive its parent.
#ifndef HARNESS_SUPPORT_CHILD_H
#define HARNESS_SUPPORT_CHILD_H

#include <jansson.h>
#include <sys/types.h>

#include "harness/support/failure.h"
#include "sim/support/alloc.h"

typedef struct {
    json_t *(*run)(void *context); // Called in the child, with no signal blocked.
    void *context;
    double timeout_seconds; // Of wall time, after which it is killed; 0: none.
    uint64_t memory_limit;  // Bytes; 0: none.
    // A process group of its own: a terminal's Ctrl-C passes it by, and all that it started ends
    // with it.
    bool is_group;
} child_job;

typedef struct {
    child_job job;
    pid_t process;
    int socket;
    double started;
    bool has_replied;
    byte_buffer reply;
} child_process;

// Ends the child from anywhere within its job, as returning `reply` would.
_Noreturn void child_reply(json_t *reply);

// The reply, or NULL with a cause such as "its process died: Killed".
json_t *child_run(const child_job *job, failure *why);

// The same in steps, for several at once.
bool child_start(child_process *child, const child_job *job, failure *why);
// As fork() does, this returns in the child too, where `process` is 0; the job's `run` is not
// called. The two may talk over `socket` before the child replies.
bool child_fork(child_process *child, const child_job *job, failure *why);
// The index of one that has ended or is overdue; `count` if none has within `seconds`, or if a
// signal came.
size_t child_wait(child_process *children, size_t count, double seconds);
// Each returns as child_run does. The first waits for the end; the second kills what is left.
json_t *child_join(child_process *child, failure *why);
json_t *child_finish(child_process *child, failure *why);

#endif
