#ifndef HARNESS_SUPPORT_BYTES_H
#define HARNESS_SUPPORT_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool is_all_zero(const void *bytes, size_t size) {
    const uint8_t *first = bytes;
    return !size || (!*first && memcmp(first, first + 1, size - 1) == 0);
}

// -1 if it is no hex digit.
static inline int hex_digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#endif
