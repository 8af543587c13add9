#include "harness/result/value_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static float as_float(uint64_t value) {
    uint32_t bits = (uint32_t)value;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

json_t *value_as_hex(const isa_space *space, uint64_t value) {
    return json_sprintf("0x%0*" PRIx64, (space->value_bits + 3) / 4,
                        value & UINT64_MAX >> (64 - space->value_bits));
}

json_t *value_as_number(const isa_space *space, uint64_t value) {
    unsigned unused_bits = 64u - space->value_bits;
    switch (space->format) {
    case VALUE_SIGNED:
        return json_sprintf("%" PRId64, (int64_t)(value << unused_bits) >> unused_bits);
    case VALUE_FP32:
        return json_sprintf("%.9g", (double)as_float(value));
    case VALUE_SCALE:
        return json_sprintf("scale %.9g, offsets %u %u %u %u", (double)as_float(value),
                            (uint8_t)(value >> 32), (uint8_t)(value >> 40), (uint8_t)(value >> 48),
                            (uint8_t)(value >> 56));
    default:
        return json_sprintf("%" PRIu64, value);
    }
}

static int64_t place_among_floats(uint64_t value) {
    int64_t magnitude = (int64_t)(value & INT32_MAX);
    return value >> 31 & 1 ? -magnitude : magnitude;
}

json_t *value_ulps(const isa_space *space, uint64_t a, uint64_t b) {
    bool is_float =
        space->format == VALUE_FP32 || (space->format == VALUE_SCALE && (uint32_t)a != (uint32_t)b);
    if (!is_float || isnan(as_float(a)) || isnan(as_float(b)))
        return json_null();
    return json_integer(llabs(place_among_floats(a) - place_among_floats(b)));
}
