// fp32 bit patterns, by what they provoke.
#ifndef HARNESS_ISA_OTPU_VALUES_H
#define HARNESS_ISA_OTPU_VALUES_H

#include <stddef.h>

#include "harness/support/rng.h"
#include "sim/otpu/fp32.h"

typedef enum {
    VALUES_ORDINARY,     // Near 1, with fractions of every length, so that sums and products tie.
    VALUES_WHOLE,        // Integers and halves, and their neighbours.
    VALUES_SPREAD,       // Magnitudes far apart: alignment shifts and quantizer offsets.
    VALUES_CLOSE,        // A few ulps from a power of two: cancellation and carries.
    VALUES_TINY,         // Around the smallest normal number, or its square root.
    VALUES_HUGE,         // Around the largest, or its square root.
    VALUES_BOUNDARIES,   // Where a function of the specification changes case.
    VALUES_SPECIAL,      // Each class of operand, equally often.
    VALUES_ZEROS,        // Zeros and denormals of both signs.
    VALUES_HALFWAY,      // A row that quantizes to n + 0.5.
    CLEAN_DISTRIBUTIONS, // The distributions above hold no NaN but the canonical one.
    VALUES_ODD_NAN = CLEAN_DISTRIBUTIONS,
    VALUES_BYTES,
    VALUES_EXTREME_BYTES // The ends of the int8 and 4-bit ranges.
} value_distribution;

uint32_t gen_value(rng *random, value_distribution distribution);
// Neighbouring values share what makes a row of the distribution.
void gen_values(rng *random, value_distribution distribution, uint32_t *values, size_t count);

#endif
