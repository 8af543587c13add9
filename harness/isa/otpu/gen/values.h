// fp32 bit patterns, by what they provoke.
#ifndef HARNESS_ISA_OTPU_VALUES_H
#define HARNESS_ISA_OTPU_VALUES_H

#include <stddef.h>

#include "harness/support/rng.h"
#include "sim/otpu/fp32.h"

typedef enum {
    THEME_ORDINARY,   // Near 1, with fractions of every length, so that sums and products tie.
    THEME_WHOLE,      // Integers and halves, and their neighbours.
    THEME_SPREAD,     // Magnitudes far apart: alignment shifts and quantizer offsets.
    THEME_CLOSE,      // A few ulps from a power of two: cancellation and carries.
    THEME_TINY,       // Around the smallest normal number, or its square root.
    THEME_HUGE,       // Around the largest, or its square root.
    THEME_BOUNDARIES, // Where a function of the specification changes case.
    THEME_SPECIAL,    // Each class of operand, equally often.
    THEME_ZEROS,      // Zeros and denormals of both signs.
    THEME_HALFWAY,    // A row that quantizes to n + 0.5.
    TAME_THEME_COUNT, // The themes above hold no NaN but the canonical one.
    THEME_ODD_NAN = TAME_THEME_COUNT,
    THEME_BYTES,
    THEME_EXTREME_BYTES // The ends of the int8 and 4-bit ranges.
} value_theme;

uint32_t gen_value(rng *random, value_theme theme);
// Neighbouring values share what makes a row of the theme.
void gen_values(rng *random, value_theme theme, uint32_t *values, size_t count);

#endif
