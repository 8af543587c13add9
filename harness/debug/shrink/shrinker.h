// The state of one shrinking, and the moves that it is made of. A move proposes simpler cases
// through shrinker_try, and need not know whether they are legal.
#ifndef HARNESS_DEBUG_SHRINK_SHRINKER_H
#define HARNESS_DEBUG_SHRINK_SHRINKER_H

#include "harness/case/model_run.h"
#include "harness/debug/shrink.h"
#include "harness/debug/shrink/measure.h"

typedef struct {
    design built; // A shallow copy, with the timing seed now being tried.
    const shrink_options *options;
    const char *signature;
    char *trial_trace; // Where each trial leaves its trace.
    double started;
    json_t *tried; // The fingerprints of failed trials, as keys.
    uint64_t trials, improvements;
    unsigned open_points;    // Those that the design promises, or that the original relied on.
    unsigned guarded_spaces; // In these, a candidate makes no more unwritten reads than the best.
    unsigned trial_seconds;
    const char *power_up; // As in run_options.
    failure *why;
    bool has_failed; // The output could not be written.

    test_case *best;
    case_measure measured;
    run_result *result;
} shrinker;

// Runs the original, which becomes the best so far. False if it does not fail as recorded.
bool shrinker_start(shrinker *self, const trace *recorded);
// Adopts the candidate if it is legal and simpler and fails alike, else frees it. It may be NULL.
bool shrinker_try(shrinker *self, test_case *candidate);
bool shrinker_must_stop(const shrinker *self);
uint64_t shrinker_instructions(const shrinker *self);
// Where in the best case's stream one of its result's instructions is.
bool shrinker_find(const shrinker *self, const named_instruction *named,
                   executed_instruction *found);

void shrink_by_isolating(shrinker *self);
void shrink_by_keeping_one_instruction(shrinker *self);
void shrink_by_keeping_the_end(shrinker *self);
void shrink_by_cutting_the_end(shrinker *self);
void shrink_by_dropping_runs(shrinker *self);
void shrink_by_dropping_instructions(shrinker *self);
void shrink_by_narrowing_tiles(shrinker *self);
void shrink_by_lowering_fields(shrinker *self);
void shrink_by_pinning_timing(shrinker *self);
void shrink_by_removing_waits(shrinker *self);
void shrink_by_clearing_inputs(shrinker *self);
void shrink_by_zeroing_operands(shrinker *self);

#endif
