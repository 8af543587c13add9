// Reductions, the update and the quantizer, and the choice of this set at run time.
#include "sim/otpu/avx2/lanes.h"

enum { PARTIAL_VECTORS = SUM_PARTIALS / LANES };

AVX2 static void update(uint32_t *out, const uint32_t *x, row_operand gate, uint32_t factor,
                        row_operand b, size_t count) {
    lanes factors = splat(fp32_ftz(factor));
    for (size_t i = 0; i < count; i += LANES) {
        lanes kept = mul(ftz(load(x, i, count)), ftz(load_operand(gate, i, count)));
        store(out, i, count, settle_nan(add(kept, mul(factors, ftz(load_operand(b, i, count))))));
    }
}

// Lane i gets lane i ^ distance.
AVX2_INLINE lanes exchange(lanes x, int distance) {
    signed_lanes from = (signed_lanes){0, 1, 2, 3, 4, 5, 6, 7} ^ distance;
    return (lanes)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)from);
}

// +0 past the end.
AVX2_INLINE lanes products(const uint32_t *a, row_operand b, size_t at, size_t count) {
    if (at >= count)
        return splat(0);
    lanes product = mul(ftz(load(a, at, count)), ftz(load_operand(b, at, count)));
    return at + LANES <= count ? product : product & (lanes)first_lanes(count - at);
}

AVX2 static uint32_t dot(const uint32_t *a, row_operand b, size_t count) {
    lanes p[PARTIAL_VECTORS] = {0};
    size_t at = 0;
    // With constant bounds, whole blocks compile to straight-line code.
    for (; b.step && at + SUM_PARTIALS <= count; at += SUM_PARTIALS)
#pragma GCC unroll 8
        for (size_t i = 0; i < PARTIAL_VECTORS; i++)
            p[i] = add(p[i], products(a + at, each_of(b.words + at), i * LANES, SUM_PARTIALS));
    for (; at < count; at += SUM_PARTIALS)
#pragma GCC unroll 8
        for (size_t i = 0; i < PARTIAL_VECTORS; i++)
            p[i] = add(p[i], products(a, b, at + i * LANES, count));
    lanes sum = add(add(add(p[0], p[4]), add(p[2], p[6])), add(add(p[1], p[5]), add(p[3], p[7])));
    for (int distance = LANES / 2; distance; distance /= 2)
        sum = add(sum, exchange(sum, distance));
    return settle_nan(sum)[0];
}

AVX2_INLINE lanes spread_max(lanes x) {
    for (int distance = LANES / 2; distance; distance /= 2)
        x = signed_max(x, exchange(x, distance));
    return x;
}

// Flushing keeps the order, so it can wait for the winner.
AVX2 static uint32_t max(const uint32_t *x, size_t count) {
    lanes largest = swap_order(splat(x[0]));
    for (size_t i = 0; i < count; i += LANES)
        largest = signed_max(
            largest, swap_order(choose(first_lanes(count - i), load(x, i, count), splat(x[0]))));
    return fp32_ftz(swap_order(spread_max(largest))[0]);
}

AVX2 static uint32_t max_abs(const uint32_t *x, size_t count) {
    lanes largest = splat(0);
    for (size_t i = 0; i < count; i += LANES)
        largest = signed_max(largest, load(x, i, count) & ~FP32_SIGN);
    return fp32_ftz(spread_max(largest)[0]);
}

AVX2 static void quantize(int8_t *out, const uint32_t *x, uint32_t factor, size_t count) {
    __m256 factors = (__m256)splat(fp32_ftz(factor)), limit = _mm256_set1_ps(127);
    for (size_t i = 0; i < count; i += LANES) {
        lanes product = (lanes)((__m256)ftz(load(x, i, count)) * factors);
        __m256 number = (__m256)(product & ~(lanes)is_nan(product));
        __m256i whole = _mm256_cvtps_epi32(_mm256_min_ps(_mm256_max_ps(number, -limit), limit));
        __m128i shorts =
            _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
        int64_t bytes = _mm_cvtsi128_si64(_mm_packs_epi16(shorts, shorts));
        if (i + LANES <= count)
            memcpy(out + i, &bytes, LANES);
        else
            memcpy(out + i, &bytes, count - i);
    }
}

const kernel_set *fastest_kernels(void) {
    static const kernel_set avx2_kernels = {
        avx2_map, update, dot, max, max_abs, quantize, avx2_unpack, avx2_arrange, avx2_accumulate};
    return __builtin_cpu_supports("avx2") ? &avx2_kernels : &plain_kernels;
}
