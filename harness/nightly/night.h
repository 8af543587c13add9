// Runs a plan, or what is left of it, in a directory.
#ifndef HARNESS_NIGHTLY_NIGHT_H
#define HARNESS_NIGHTLY_NIGHT_H

#include "harness/nightly/plan.h"

typedef struct {
    const char *directory; // Absolute.
    unsigned jobs;
    shard part;
} night_options;

// Returns the summary that it wrote, after an interruption too. NULL if the night could not start
// or could not be saved; what was saved until then stands, and the same call resumes it.
json_t *night_run(const plan *work, night_options options, failure *why);

#endif
