// Bins for how wide the 48-bit accumulators of either ISA get: sign x width.
#ifndef HARNESS_COVERAGE_ACCUMULATORS_H
#define HARNESS_COVERAGE_ACCUMULATORS_H

#include "harness/coverage/bins.h"

extern const char *const accumulator_signs[2], *const accumulator_widths[4];

void sample_accumulators(bin_set *hits, unsigned family, const effects *record, unsigned space);

#endif
