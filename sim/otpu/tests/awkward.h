// Random fp32 bit patterns, rich in the values where arithmetic goes wrong.
#ifndef SIM_OTPU_TESTS_AWKWARD_H
#define SIM_OTPU_TESTS_AWKWARD_H

#include "harness/support/rng.h"
#include "sim/support/alloc.h"

static inline uint32_t awkward_fp32(rng *random) {
    static const uint32_t exponents[] = {0,   0,   1,   2,   3,   63,  64, 126,
                                         133, 134, 158, 250, 253, 254, 255};
    static const uint32_t fractions[] = {0, 0, 1, 0x400000, 0x7fffff, 0x7ffffe, 0x3504f3, 0x7e0000};
    uint32_t exponent = rng_percent(random, 40) ? exponents[rng_below(random, COUNT_OF(exponents))]
                                                : 110 + rng_below(random, 30);
    uint32_t fraction = rng_percent(random, 40) ? fractions[rng_below(random, COUNT_OF(fractions))]
                                                : rng_below(random, 1 << 23);
    return rng_below(random, 2) << 31 | exponent << 23 | fraction;
}

#endif
