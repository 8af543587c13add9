// The element-wise functions. Each computes the common case in every lane, then overlays the rest.
// Within that case no intermediate value is denormal, so the four functions flush only their input;
// `make fp-exhaustive` confirms it.
#include "sim/otpu/avx2/lanes.h"
#include "sim/otpu/encoding.h"

AVX2_INLINE __m256 horner(const uint32_t *terms, unsigned count, __m256 t) {
    __m256 sum = (__m256)splat(terms[0]);
#pragma GCC unroll 8
    for (unsigned k = 1; k < count; k++)
        sum = sum * t + (__m256)splat(terms[k]);
    return sum;
}

AVX2_INLINE signed_lanes exponent_of(lanes x) {
    return (signed_lanes)((x & FP32_INFINITY) >> FP32_FRACTION_BITS);
}

AVX2_INLINE lanes add_to_exponent(lanes x, signed_lanes amount) {
    return x + ((lanes)amount << FP32_FRACTION_BITS);
}

AVX2_INLINE lanes exp2_lanes(lanes x) {
    __m256 value = (__m256)x, whole = _mm256_floor_ps(value);
    lanes y = (lanes)horner(fp32_exp2_terms, EXP2_TERMS, value - whole);
    y = add_to_exponent(y, (signed_lanes)_mm256_cvttps_epi32(whole));
    return choose(value < 128, choose(value < -126, splat(0), y), splat(FP32_INFINITY));
}

AVX2_INLINE lanes log2_lanes(lanes x) {
    signed_lanes minus_g = (signed_lanes)(x & FP32_FRACTION) >= (int)SQRT2_FRACTION;
    __m256 t = (__m256)add_to_exponent(FP32_ONE | (x & FP32_FRACTION), minus_g) - 1;
    __m256 n = _mm256_cvtepi32_ps((__m256i)(exponent_of(x) - (int)FP32_BIAS - minus_g));
    lanes y = (lanes)(horner(fp32_log2_terms, LOG2_TERMS, t) * t + n);
    y = choose(x > FP32_INFINITY, splat(FP32_NAN), choose(x == FP32_INFINITY, x, y));
    return choose(x << 1 == 0, splat(FP32_SIGN | FP32_INFINITY), y);
}

AVX2_INLINE lanes recip_lanes(lanes x) {
    __m256 a = (__m256)(FP32_ONE | (x & FP32_FRACTION)), y = (__m256)(RECIP_SEED - (lanes)a);
    y = y * (2 - a * y);
    y = y * (2 - a * y);
    y = y * (1 - a * y) + y;
    signed_lanes exponent = exponent_of(x);
    lanes size =
        choose(exponent > 252, splat(0), add_to_exponent((lanes)y, (int)FP32_BIAS - exponent));
    return choose(exponent == 0, splat(0), size | (x & FP32_SIGN));
}

AVX2_INLINE lanes rsqrt_lanes(lanes x) {
    signed_lanes exponent = exponent_of(x), k = (exponent > 249) - (exponent < 3);
    lanes v = add_to_exponent(x, 4 * k);
    __m256 y = (__m256)(RSQRT_SEED - (v >> 1)), h = 0.5F * (__m256)v;
    y = y * (1.5F - h * (y * y));
    y = y * (1.5F - h * (y * y));
    y = y * (0.5F - h * (y * y)) + y;
    lanes result = choose(is_nan(x), splat(FP32_NAN), add_to_exponent((lanes)y, 2 * k));
    return choose(((signed_lanes)x <= 0) | (x == FP32_INFINITY), splat(0), result);
}

AVX2_INLINE lanes apply(unsigned function, lanes a, lanes b) {
    switch (function) {
    case OTPU_VOP_ADD:
        return settle_nan(add(a, b));
    case OTPU_VOP_SUB:
        return settle_nan(sub(a, b));
    case OTPU_VOP_RSUB:
        return settle_nan(sub(b, a));
    case OTPU_VOP_MUL:
        return settle_nan(mul(a, b));
    case OTPU_VOP_MAX:
        return swap_order(signed_max(swap_order(a), swap_order(b)));
    case OTPU_VOP_MIN:
        return swap_order(~signed_max(~swap_order(a), ~swap_order(b)));
    case OTPU_VOP_EXP2:
        return exp2_lanes(a);
    case OTPU_VOP_RECIP:
        return recip_lanes(a);
    case OTPU_VOP_RSQRT:
        return rsqrt_lanes(a);
    case OTPU_VOP_ABS:
        return a & ~FP32_SIGN;
    case OTPU_VOP_FILL:
        return b;
    case OTPU_VOP_EXP2SUB:
        return exp2_lanes(sub(a, b));
    case OTPU_VOP_LOG2:
        return log2_lanes(a);
    default: // COPY
        return a;
    }
}

AVX2 void avx2_map(unsigned function, uint32_t *out, row_operand a, row_operand b, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(out, i, count,
              apply(function, ftz(load_operand(a, i, count)), ftz(load_operand(b, i, count))));
}
