#ifndef HARNESS_SUPPORT_NUMBERS_H
#define HARNESS_SUPPORT_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

// All of `text` as a decimal or 0x number below 2^63, so that it fits JSON. 010 is ten.
bool parse_number(const char *text, uint64_t *value);

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
