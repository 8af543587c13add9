// Runs a night on a Slurm cluster whose nodes share the output directory and this executable.
#ifndef HARNESS_NIGHTLY_SLURM_H
#define HARNESS_NIGHTLY_SLURM_H

#include "harness/nightly/report/report.h"

typedef struct {
    const char *directory; // Absolute. Shard I runs in shard-I below it, and is merged into it.
    char *sbatch;          // The program's path.
    unsigned shard_count;
    unsigned jobs;              // CPUs for each shard; 0: whatever Slurm gives.
    string_list sbatch_options; // For both jobs.
    bool wait;
} slurm_options;

typedef struct {
    unsigned long shards_job, merge_job;
    night_summary *summary; // If it waited.
} slurm_submission;

// Submits a job array and a merge that depends on it. `plan` is a plan file's content.
bool slurm_submit(const json_t *plan, const slurm_options *options, slurm_submission *submitted,
                  failure *why);

#endif
