#include "harness/isa/otpu/gen/values.h"

#include "sim/support/alloc.h"

enum { GROUP = 8 };

// Each also comes negated, and one ulp to either side.
static const uint32_t boundaries[] = {
    0x00800000, 0x00ffffff, 0x3f000000,             // products that round up out of the denormals
    0x7f7ffffe, 0x73000000, 0x3f800000, 0x33800000, // sums that overflow or tie
    0x43000000, 0x42fe0000, 0x42fc0000,             // exp2: 128, 127, 126
    0x7e800000, 0x7e000000,                         // recip: exponent fields 253, 252
    0x01800000, 0x01000000, 0x7d000000,             // rsqrt: exponent fields 3, 2, 250
    0x3fb504f3, 0x3f3504f3,                         // log2: the square root of 2
    0x4f000000, 0x4b800000, 0x4b000000};            // f2i: 2^31, 2^24, 2^23

static uint32_t random_sign(rng *random) {
    return rng_percent(random, 40) ? FP32_SIGN : 0;
}

static uint32_t random_fraction(rng *random) {
    uint32_t bits = rng_percent(random, 6) ? FP32_FRACTION : rng_below(random, FP32_FRACTION + 1);
    uint32_t dropped = rng_percent(random, 50) ? 0 : rng_between(random, 1, FP32_FRACTION_BITS);
    return bits >> dropped << dropped;
}

static uint32_t with_exponent(rng *random, uint32_t lowest, uint32_t highest) {
    uint32_t exponent = rng_between(random, lowest, highest);
    return exponent << FP32_FRACTION_BITS | random_fraction(random);
}

static uint32_t nudged(rng *random, uint32_t bits, uint32_t ulps) {
    return rng_percent(random, 50) ? bits : bits + rng_below(random, 2 * ulps + 1) - ulps;
}

static uint32_t zero_or_denormal(rng *random) {
    return rng_percent(random, 60) ? 0 : FP32_FRACTION >> rng_below(random, FP32_FRACTION_BITS);
}

static uint32_t special(rng *random) {
    uint32_t denormal = random_fraction(random) | 1;
    const uint32_t choices[] = {0, 0, denormal, FP32_ONE, FP32_INFINITY, FP32_NAN};
    return choices[rng_below(random, COUNT_OF(choices))];
}

static uint32_t extreme_bytes(rng *random) {
    static const uint8_t ends[] = {0x80, 0x7f, 0x88, 0x77, 0xff, 0x00, 0x81, 0x08};
    uint32_t word = 0;
    for (int byte = 0; byte < 4; byte++)
        word = word << 8 | ends[rng_below(random, COUNT_OF(ends))];
    return word;
}

static uint32_t magnitude(rng *random, value_distribution distribution) {
    bool is_root = rng_percent(random, 40);
    switch (distribution) {
    case VALUES_WHOLE:
        return nudged(random, fp32_bits((float)rng_between(random, 1, is_root ? 8 : 270) / 2), 1);
    case VALUES_SPREAD:
        return is_root ? with_exponent(random, 1, 254) : with_exponent(random, 100, 154);
    case VALUES_CLOSE:
        return nudged(random, FP32_ONE, 1u << rng_below(random, is_root ? FP32_FRACTION_BITS : 3));
    case VALUES_TINY:
        return is_root ? with_exponent(random, 62, 65) : with_exponent(random, 0, 3);
    case VALUES_HUGE:
        return is_root ? with_exponent(random, 189, 192) : with_exponent(random, 249, 254);
    case VALUES_BOUNDARIES:
        return nudged(random, boundaries[rng_below(random, COUNT_OF(boundaries))], 1);
    case VALUES_SPECIAL:
        return special(random);
    case VALUES_ZEROS:
        return zero_or_denormal(random);
    case VALUES_HALFWAY:
        return fp32_bits(((float)rng_below(random, 127) + 0.5F) / 127);
    case VALUES_ODD_NAN:
        return is_root ? FP32_INFINITY | random_fraction(random) | 1 : special(random);
    default:
        return with_exponent(random, FP32_BIAS - 4, FP32_BIAS + 2);
    }
}

uint32_t gen_value(rng *random, value_distribution distribution) {
    if (distribution == VALUES_BYTES)
        return (uint32_t)rng_next(random);
    if (distribution == VALUES_EXTREME_BYTES)
        return extreme_bytes(random);
    uint32_t bits = magnitude(random, distribution);
    return bits == FP32_NAN && distribution != VALUES_ODD_NAN ? bits : bits | random_sign(random);
}

// A quantizer's offset needs a whole group that is far below the row's largest value.
static void fill_groups(rng *random, uint32_t *values, size_t count) {
    uint32_t exponent = FP32_BIAS,
             lowest = rng_percent(random, 50) ? FP32_BIAS - 36 : FP32_BIAS - 12;
    for (size_t i = 0; i < count; i++) {
        if (i % GROUP == 0 && rng_percent(random, 60))
            exponent = rng_percent(random, 10) ? 0 : rng_between(random, lowest, FP32_BIAS + 4);
        values[i] = random_sign(random);
        values[i] |= with_exponent(random, exponent, exponent);
    }
}

// A row's largest value sets its scale, so the roots and the extremes must not mix.
static void fill_band(rng *random, uint32_t *values, size_t count, uint32_t lowest) {
    for (size_t i = 0; i < count; i++) {
        values[i] = random_sign(random);
        values[i] |= with_exponent(random, lowest, lowest + 3);
    }
}

void gen_values(rng *random, value_distribution distribution, uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = distribution == VALUES_HALFWAY && i % GROUP == 0
                        ? FP32_ONE
                        : gen_value(random, distribution);
    if (distribution == VALUES_SPREAD)
        fill_groups(random, values, count - count / 4);
    if (distribution == VALUES_TINY)
        fill_band(random, values, count / 2, rng_percent(random, 50) ? 0 : rng_below(random, 8));
}
