// Narrows down the first failing prefix, with as few runs as will prove it.
#ifndef HARNESS_DEBUG_BLACK_BOX_SEARCH_H
#define HARNESS_DEBUG_BLACK_BOX_SEARCH_H

#include "harness/debug/black_box/checkpoints.h"
#include "harness/debug/black_box/prefix_run.h"

typedef prefix_run (*prefix_runner)(void *context, uint64_t length);

typedef struct {
    bool has_failure, has_passing;
    prefix_run failing; // The shortest failing prefix found, or a run that was an error.
    prefix_run passing; // The longest passing one before that.
    prefix_run whole;
    uint64_t clean_length; // Every value written in a prefix this long has been seen to be right.
    uint64_t runs;
} search_outcome;

// The budget, 0 for none, limits only the search for failures that were overwritten.
search_outcome search_prefixes(const checkpoints *plan, unsigned budget_seconds, prefix_runner run,
                               void *context);

#endif
