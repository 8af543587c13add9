// What a worker does. Each function is a pool's task, with a `running_night` as its context.
#ifndef HARNESS_NIGHTLY_TRIAL_H
#define HARNESS_NIGHTLY_TRIAL_H

#include "harness/nightly/night.h"
#include "harness/nightly/pool.h"

enum { SHRINK_SECONDS = 120 };

typedef struct {
    const plan *work;
    night_options options;
    design **built; // For each target; NULL if it has no design, no cases here, or did not build.
    json_t *tally;
} running_night;

// Runs one case. In its result "trace" is a name for store_trace_path, and there may also be
// "output" (the end of what the RTL printed), "coverage", "lines", "timeline", and "clears" (the
// baseline's bucket that it shows to be fixed).
json_t *trial_run(const void *night, case_id id);

// Shrinks the trace that trial_run left. Gives shrink_trace's "shrink" object with the name of the
// new "trace", or a result with a "message".
json_t *trial_shrink(const void *night, case_id id);

#endif
