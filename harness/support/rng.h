// Seeded random numbers (SplitMix64), the same on every machine. Compilers order the operands of
// one call or operator differently, so no two of them may draw.
#ifndef HARNESS_SUPPORT_RNG_H
#define HARNESS_SUPPORT_RNG_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *source) {
    uint64_t mixed = source->state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static inline uint32_t rng_below(rng *source, uint32_t bound) {
    return (uint32_t)((rng_next(source) >> 32) * bound >> 32);
}

static inline uint32_t rng_between(rng *source, uint32_t lowest, uint32_t highest) {
    return lowest + rng_below(source, highest - lowest + 1);
}

static inline bool rng_percent(rng *source, uint32_t percent) {
    return rng_below(source, 100) < percent;
}

#endif
