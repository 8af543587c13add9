// Which executed instructions an excerpt keeps: those planned, and those that they cannot do
// without.
#ifndef HARNESS_DEBUG_REWRITE_SELECTION_H
#define HARNESS_DEBUG_REWRITE_SELECTION_H

#include "harness/debug/rewrite/excerpt.h"

typedef struct {
    uint64_t end; // Past the last position kept.
    bool *is_kept;
} selection;

// The caller frees `is_kept`.
selection selection_for(const test_case *source, excerpt_plan plan);

static inline bool selection_has(const selection *chosen, uint64_t position) {
    return position < chosen->end && chosen->is_kept[position];
}

#endif
