// Runs a night on a Slurm cluster whose nodes share the output directory and this executable.
#ifndef HARNESS_NIGHTLY_SLURM_H
#define HARNESS_NIGHTLY_SLURM_H

#include <jansson.h>

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

typedef struct {
    const char *directory; // Absolute. Shard I runs in shard-I below it, and is merged into it.
    char *sbatch;          // The program's path.
    unsigned shard_count;
    unsigned jobs;              // CPUs for each shard; 0: whatever Slurm gives.
    string_list sbatch_options; // For both jobs.
    bool wait;
} slurm_options;

// Submits a job array and a merge that depends on it. Returns a result with the verdict
// "submitted" and the jobs' numbers or, having waited, the night's summary.
json_t *slurm_submit(const json_t *settings, const slurm_options *options, failure *why);

#endif
