// Measures how many mutants of a design a set of cases catches.
#ifndef HARNESS_MUTATION_GRADE_H
#define HARNESS_MUTATION_GRADE_H

#include "harness/mutation/sample.h"
#include "harness/mutation/score.h"
#include "harness/result/run_result.h"

typedef struct {
    const char *directory;
    const char *reasons_path; // May be NULL.
    sample_options sample;
    unsigned jobs;
    bool junk;
} grade_options;

// Fills the zeroed `graded`, and leaves it and its reports in the directory. Returns what kept it
// from grading, such as a case that the design fails with no mutant on, or else NULL.
run_result *grade_run(plan *work, const grade_options *options, score *graded);

#endif
