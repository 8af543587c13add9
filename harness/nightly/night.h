// Runs a plan, or what is left of it, in a directory.
#ifndef HARNESS_NIGHTLY_NIGHT_H
#define HARNESS_NIGHTLY_NIGHT_H

#include "harness/nightly/plan.h"
#include "harness/nightly/report/report.h"

enum { SHRINK_SECONDS = 120 };

typedef struct {
    plan *work;
    const char *directory; // Absolute.
    unsigned jobs;
} running_night;

// Returns the summary that it wrote, after an interruption too. NULL if the night could not start
// or could not be saved; what was saved until then stands, and the same call resumes it.
night_summary *night_run(running_night *self, failure *why);

// ---- Its steps ----

// Each keeps the workers busy, and the tally up to date and saved, until its work is done or the
// pool is interrupted. False: the machine let it down.
bool dispatch_cases(running_night *self, pool *workers, failure *why);
bool dispatch_shrinking(running_night *self, pool *workers, failure *why);

// The pool's tasks, with a running_night as their context. The first gives a result with
// case_extras. The second shrinks the trace that the first left, and gives a shrunk_case. In both,
// a trace is a name for store_trace_path.
json_t *trial_run(const void *night, case_id id);
json_t *trial_shrink(const void *night, case_id id);

#endif
