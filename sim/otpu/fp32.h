// openTPU's fp32 arithmetic, on bit patterns. The CPU rounds; flushing and NaNs are settled here.
#ifndef SIM_OTPU_FP32_H
#define SIM_OTPU_FP32_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define FP32_SIGN 0x80000000U
#define FP32_INFINITY 0x7f800000U // Also the mask of the exponent field.
#define FP32_FRACTION 0x007fffffU
#define FP32_NAN 0x7fc00000U
#define FP32_HALF 0x3f000000U
#define FP32_ONE 0x3f800000U
#define FP32_THREE_HALVES 0x3fc00000U
#define FP32_TWO 0x40000000U

enum { FP32_FRACTION_BITS = 23, FP32_BIAS = 127 };

static inline float fp32_value(uint32_t x) {
    float value;
    memcpy(&value, &x, sizeof value);
    return value;
}

static inline uint32_t fp32_bits(float value) {
    uint32_t x;
    memcpy(&x, &value, sizeof x);
    return x;
}

static inline int fp32_exponent(uint32_t x) {
    return (int)((x & FP32_INFINITY) >> FP32_FRACTION_BITS);
}

static inline uint32_t fp32_add_to_exponent(uint32_t x, int amount) {
    return x + ((uint32_t)amount << FP32_FRACTION_BITS);
}

static inline uint32_t fp32_power_of_two(int exponent) {
    return fp32_add_to_exponent(FP32_ONE, exponent);
}

static inline bool fp32_is_nan(uint32_t x) {
    return (x & ~FP32_SIGN) > FP32_INFINITY;
}

static inline uint32_t fp32_ftz(uint32_t x) {
    return x & FP32_INFINITY ? x : x & FP32_SIGN;
}

static inline uint32_t fp32_abs(uint32_t x) {
    return fp32_ftz(x) & ~FP32_SIGN;
}

static inline float fp32_operand(uint32_t x) {
    return fp32_value(fp32_ftz(x));
}

// Flushing comes after rounding with gradual underflow, unlike a CPU's flush-to-zero mode.
static inline uint32_t fp32_result(float rounded) {
    uint32_t x = fp32_bits(rounded);
    return fp32_is_nan(x) ? FP32_NAN : fp32_ftz(x);
}

static inline uint32_t fp32_add(uint32_t a, uint32_t b) {
    return fp32_result(fp32_operand(a) + fp32_operand(b));
}

static inline uint32_t fp32_sub(uint32_t a, uint32_t b) {
    return fp32_result(fp32_operand(a) - fp32_operand(b));
}

static inline uint32_t fp32_mul(uint32_t a, uint32_t b) {
    return fp32_result(fp32_operand(a) * fp32_operand(b));
}

// Ranks ascend from -NaN through -0 and +0 to +NaN.
static inline uint32_t fp32_rank(uint32_t x) {
    return x & FP32_SIGN ? ~fp32_ftz(x) : fp32_ftz(x) | FP32_SIGN;
}

static inline uint32_t fp32_max(uint32_t a, uint32_t b) {
    return fp32_ftz(fp32_rank(a) > fp32_rank(b) ? a : b);
}

static inline uint32_t fp32_min(uint32_t a, uint32_t b) {
    return fp32_ftz(fp32_rank(a) < fp32_rank(b) ? a : b);
}

static inline uint32_t fp32_from_integer(int64_t value) {
    return fp32_bits((float)value);
}

static inline uint32_t fp32_to_integer(uint32_t x) {
    return fp32_abs(x) >= fp32_power_of_two(31) ? 0x80000000U : (uint32_t)(int32_t)fp32_operand(x);
}

int8_t fp32_to_int8(uint32_t x); // q8
uint32_t fp32_exp2(uint32_t x);
uint32_t fp32_log2(uint32_t x);
uint32_t fp32_recip(uint32_t x);
uint32_t fp32_rsqrt(uint32_t x);

// One element of an element-wise VOP function other than OUTER.
uint32_t fp32_apply(unsigned function, uint32_t a, uint32_t b);

// The constants of the four functions. Coefficients are in Horner order, highest first.
enum { EXP2_TERMS = 8, LOG2_TERMS = 9 };
extern const uint32_t fp32_exp2_terms[EXP2_TERMS], fp32_log2_terms[LOG2_TERMS];
#define RECIP_SEED 0x7ef311c3U
#define RSQRT_SEED 0x5f3759dfU
#define SQRT2_FRACTION 0x3504f3U

#endif
