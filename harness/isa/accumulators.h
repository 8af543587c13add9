// Bins for how wide the 48-bit accumulators of either ISA get: sign x width.
#ifndef HARNESS_ISA_ACCUMULATORS_H
#define HARNESS_ISA_ACCUMULATORS_H

#include "harness/include/lockstep_stimulus.h"

extern const char *const accumulator_signs[2], *const accumulator_widths[4];

void sample_accumulators(lockstep_hits *hits, unsigned family, const effects *record,
                         unsigned space);

#endif
