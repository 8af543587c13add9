// Whether an instruction's effects touch `count` elements of a space, from `address` on.
#ifndef HARNESS_CHECKER_FOOTPRINT_H
#define HARNESS_CHECKER_FOOTPRINT_H

#include <stdbool.h>

#include "sim/effects.h"

static inline bool ranges_meet(uint64_t a, uint64_t a_count, uint64_t b, uint64_t b_count) {
    return a < b ? b - a < a_count : a - b < b_count;
}

bool footprint_reads(const effects *record, unsigned space, uint64_t address, uint64_t count);
bool footprint_writes(const effects *record, unsigned space, uint64_t address, uint64_t count);

#endif
