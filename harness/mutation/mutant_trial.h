// What a worker of `grade` does: runs one mutant on some more cases, until one catches it.
#ifndef HARNESS_MUTATION_MUTANT_TRIAL_H
#define HARNESS_MUTATION_MUTANT_TRIAL_H

#include "harness/mutation/sample.h"
#include "harness/mutation/score.h"
#include "harness/result/run_result.h"

typedef struct {
    const plan *work;
    const built_mutant *tried;
    uint64_t end_position;
    double deadline; // On the monotonic clock, or INFINITY.
    bool junk;
} mutant_trial;

// Advances `progress`. A catch counts only if the same build passes the same case with the mutant
// off. If it does not, that result is returned, and the design cannot be graded.
run_result *mutant_trial_run(const mutant_trial *trial, mutant_progress *progress);

#endif
