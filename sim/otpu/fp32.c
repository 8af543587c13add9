#include "sim/otpu/fp32.h"

#include <math.h>

#include "sim/otpu/encoding.h"

const uint32_t fp32_exp2_terms[EXP2_TERMS] = {0x37b3c7d6, 0x3916c07c, 0x3aafe2f6, 0x3c1d8534,
                                              0x3d63593e, 0x3e75fde9, 0x3f317218, 0x3f800000};
const uint32_t fp32_log2_terms[LOG2_TERMS] = {0x3e00db73, 0xbe543e8e, 0x3e5ce48e,
                                              0xbe74adf2, 0x3e9369c2, 0xbeb8ae27,
                                              0x3ef639eb, 0xbf38aa38, 0x3fb8aa3b};

static uint32_t horner(const uint32_t *terms, unsigned count, uint32_t t) {
    uint32_t sum = terms[0];
    for (unsigned k = 1; k < count; k++)
        sum = fp32_add(fp32_mul(sum, t), terms[k]);
    return sum;
}

int8_t fp32_to_int8(uint32_t x) {
    if (fp32_is_nan(x))
        return 0;
    float nearest = rintf(fp32_value(x));
    return (int8_t)(nearest > 127 ? 127 : nearest < -127 ? -127 : nearest);
}

uint32_t fp32_exp2(uint32_t x) {
    float value = fp32_operand(x);
    if (fp32_is_nan(x) || value >= 128)
        return FP32_INFINITY;
    if (value < -126)
        return 0;
    int whole = (int)floorf(value);
    uint32_t t = fp32_sub(x, fp32_from_integer(whole));
    return fp32_add_to_exponent(horner(fp32_exp2_terms, EXP2_TERMS, t), whole);
}

uint32_t fp32_log2(uint32_t x) {
    if (!fp32_abs(x))
        return FP32_SIGN | FP32_INFINITY;
    if (x & FP32_SIGN || fp32_is_nan(x))
        return FP32_NAN;
    if (x == FP32_INFINITY)
        return FP32_INFINITY;
    int is_high = (x & FP32_FRACTION) >= SQRT2_FRACTION;
    uint32_t t = fp32_sub(fp32_power_of_two(-is_high) | (x & FP32_FRACTION), FP32_ONE);
    return fp32_add(fp32_mul(horner(fp32_log2_terms, LOG2_TERMS, t), t),
                    fp32_from_integer(fp32_exponent(x) - FP32_BIAS + is_high));
}

uint32_t fp32_recip(uint32_t x) {
    if (!fp32_abs(x))
        return 0;
    if (fp32_exponent(x) >= 253)
        return x & FP32_SIGN;
    uint32_t a = FP32_ONE | (x & FP32_FRACTION), y = RECIP_SEED - a;
    for (int round = 0; round < 2; round++)
        y = fp32_mul(y, fp32_sub(FP32_TWO, fp32_mul(a, y)));
    y = fp32_add(fp32_mul(y, fp32_sub(FP32_ONE, fp32_mul(a, y))), y);
    return fp32_add_to_exponent(y, FP32_BIAS - fp32_exponent(x)) | (x & FP32_SIGN);
}

uint32_t fp32_rsqrt(uint32_t x) {
    if (x & FP32_SIGN || !fp32_abs(x) || x == FP32_INFINITY)
        return 0;
    if (fp32_is_nan(x))
        return FP32_NAN;
    int k = fp32_exponent(x) <= 2 ? 1 : fp32_exponent(x) >= 250 ? -1 : 0;
    uint32_t v = fp32_add_to_exponent(x, 4 * k);
    uint32_t y = RSQRT_SEED - (v >> 1), h = fp32_mul(FP32_HALF, v);
    for (int round = 0; round < 2; round++)
        y = fp32_mul(y, fp32_sub(FP32_THREE_HALVES, fp32_mul(h, fp32_mul(y, y))));
    y = fp32_add(fp32_mul(y, fp32_sub(FP32_HALF, fp32_mul(h, fp32_mul(y, y)))), y);
    return fp32_add_to_exponent(y, 2 * k);
}

uint32_t fp32_apply(unsigned function, uint32_t a, uint32_t b) {
    switch (function) {
    case OTPU_VOP_ADD:
        return fp32_add(a, b);
    case OTPU_VOP_SUB:
        return fp32_sub(a, b);
    case OTPU_VOP_RSUB:
        return fp32_sub(b, a);
    case OTPU_VOP_MUL:
        return fp32_mul(a, b);
    case OTPU_VOP_MAX:
        return fp32_max(a, b);
    case OTPU_VOP_MIN:
        return fp32_min(a, b);
    case OTPU_VOP_EXP2:
        return fp32_exp2(a);
    case OTPU_VOP_RECIP:
        return fp32_recip(a);
    case OTPU_VOP_RSQRT:
        return fp32_rsqrt(a);
    case OTPU_VOP_ABS:
        return fp32_abs(a);
    case OTPU_VOP_FILL:
        return fp32_ftz(b);
    case OTPU_VOP_EXP2SUB:
        return fp32_exp2(fp32_sub(a, b));
    case OTPU_VOP_LOG2:
        return fp32_log2(a);
    default: // COPY
        return fp32_ftz(a);
    }
}
