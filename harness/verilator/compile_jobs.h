// Runs the compiler on every core.
#ifndef HARNESS_VERILATOR_COMPILE_JOBS_H
#define HARNESS_VERILATOR_COMPILE_JOBS_H

#include "harness/support/tool_process.h"

typedef struct {
    string_list command; // Its last word is the file that it writes.
    char *object;        // Where the cache keeps that file.
    tool_process process;
} compile_job;

typedef struct {
    compile_job *items;
    size_t count, capacity;
} job_list;

// Runs, in order, those whose object is not in the cache yet.
bool jobs_run(job_list *jobs, failure *why);
void jobs_free(job_list *jobs);

#endif
