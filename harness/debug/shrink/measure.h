// What the model alone can tell of a candidate, before the RTL is troubled with it.
#ifndef HARNESS_DEBUG_SHRINK_MEASURE_H
#define HARNESS_DEBUG_SHRINK_MEASURE_H

#include "harness/case/case.h"

// Measures of a case, in falling order of importance.
enum {
    WEIGHT_INSTRUCTIONS,
    WEIGHT_WRITTEN_OUT,
    WEIGHT_ELEMENTS,
    WEIGHT_FIELDS,
    WEIGHT_DATA,
    WEIGHT_TIMING,
    WEIGHT_COUNT
};

typedef struct {
    bool is_legal;        // The hardware can run it, and it does something and halts in time.
    uint64_t host_races;  // Accesses to a word that the host has yet to write.
    unsigned open_points; // Those of the ISA's specification on which its results depend.
    // For each space looked at, the elements that it reads without writing them since the reset.
    uint64_t unwritten_reads[ISA_MAX_SPACES];
    uint64_t weight[WEIGHT_COUNT];
    uint64_t fingerprint;
} case_measure;

// `spaces` has a bit for each one whose unwritten reads are counted.
case_measure measure_case(const test_case *candidate, uint64_t step_limit, unsigned spaces);
bool measure_is_lighter(const case_measure *a, const case_measure *b);

#endif
