#ifndef HARNESS_SUPPORT_NUMBERS_H
#define HARNESS_SUPPORT_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

// All of `text` as a decimal or 0x number below 2^63, so that it fits JSON. 010 is ten.
bool parse_number(const char *text, uint64_t *value);

typedef struct {
    bool given;
    uint64_t value; // 0 unless given.
} optional_number;

static inline optional_number known_number(uint64_t value) {
    return (optional_number){true, value};
}

static inline uint64_t number_or(optional_number number, uint64_t fallback) {
    return number.given ? number.value : fallback;
}

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
