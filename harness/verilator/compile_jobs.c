#include "harness/verilator/compile_jobs.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/support/cache.h"
#include "harness/support/cores.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static bool finish(compile_job *job, failure *why) {
    char *output;
    bool compiled = tool_finish(&job->process, &output);
    if (!compiled)
        fputs(output, stderr);
    free(output);
    return compiled ? cache_store(job->command.items[job->command.count - 1], job->object, why)
                    : fail(why, "the C++ compiler failed; its messages are above") || no_build(why);
}

// `pipes` has an entry for each job, ignored by poll() while the job is not running.
static bool finish_any(job_list *jobs, struct pollfd *pipes, failure *why) {
    for (;;) {
        poll(pipes, jobs->count, -1);
        for (size_t i = 0; i < jobs->count; i++)
            if (pipes[i].fd >= 0 && pipes[i].revents) {
                pipes[i].fd = -1;
                return finish(&jobs->items[i], why);
            }
    }
}

bool jobs_run(job_list *jobs, failure *why) {
    struct pollfd *pipes = allocate_zeroed(jobs->count, sizeof *pipes);
    for (size_t i = 0; i < jobs->count; i++)
        pipes[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    size_t cores = available_cores(), running = 0, next = 0;
    bool going = true;
    while (running || (going && next < jobs->count)) {
        if (!going || next == jobs->count || running == cores) {
            going &= finish_any(jobs, pipes, why);
            running--;
            continue;
        }
        compile_job *job = &jobs->items[next];
        if (!path_is_file(job->object) && (going = tool_start(&job->process, &job->command, why))) {
            pipes[next].fd = job->process.output;
            running++;
        }
        next++;
    }
    free(pipes);
    return going;
}

void jobs_free(job_list *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        strings_free(&jobs->items[i].command);
        free(jobs->items[i].object);
    }
    free(jobs->items);
}
