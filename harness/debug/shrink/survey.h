// What the model alone can tell of a candidate, before the RTL is troubled with it.
#ifndef HARNESS_DEBUG_SHRINK_SURVEY_H
#define HARNESS_DEBUG_SHRINK_SURVEY_H

#include "harness/case/case.h"

// Measures of a case, in falling order of importance.
enum {
    WEIGHT_INSTRUCTIONS,
    WEIGHT_WRITTEN_OUT,
    WEIGHT_ELEMENTS,
    WEIGHT_FIELDS,
    WEIGHT_DATA,
    WEIGHT_COUNT
};

typedef struct {
    bool is_legal;          // The hardware can run it, and it does something and halts in time.
    uint64_t host_races;    // Accesses to a word that the host has yet to write.
    uint64_t assumed_state; // Elements of the unseen spaces that it reads before writing them.
    uint64_t weight[WEIGHT_COUNT];
    uint64_t fingerprint;
} survey;

// `unseen_spaces` has a bit for each space whose first contents nobody can vouch for.
survey survey_case(const test_case *candidate, uint64_t step_limit, unsigned unseen_spaces);
bool survey_is_lighter(const survey *a, const survey *b);

#endif
