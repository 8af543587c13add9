// A field of an instruction's words, named by the number 0xWWLLBB: its word, its lowest bit and its
// width in bits.
#ifndef SIM_BIT_FIELD_H
#define SIM_BIT_FIELD_H

#include <stdint.h>

static inline uint32_t bit_field_maximum(unsigned field) {
    return UINT32_MAX >> (32 - (field & 0xff));
}

static inline uint32_t bit_field_get(const uint32_t *words, unsigned field) {
    return words[field >> 16] >> (field >> 8 & 0xff) & bit_field_maximum(field);
}

// Keeps as many low bits of `value` as the field has.
static inline void bit_field_set(uint32_t *words, unsigned field, uint32_t value) {
    uint32_t shift = field >> 8 & 0xff, mask = bit_field_maximum(field) << shift;
    words[field >> 16] = (words[field >> 16] & ~mask) | (value << shift & mask);
}

#endif
