// The arithmetic of fp32.h, eight lanes at a time, in the compiler's vector notation.
#ifndef SIM_OTPU_AVX2_LANES_H
#define SIM_OTPU_AVX2_LANES_H

#include <immintrin.h>

#include "sim/otpu/fp32.h"
#include "sim/otpu/kernels.h"

// Only these functions use AVX2, so the program still starts on a CPU without it.
#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE static inline __attribute__((target("avx2"), always_inline))

enum { LANES = 8 };

typedef uint32_t lanes __attribute__((vector_size(32)));
typedef int32_t signed_lanes __attribute__((vector_size(32))); // A comparison gives 0 or -1.

void avx2_map(unsigned function, uint32_t *out, row_operand a, row_operand b, size_t count);
void avx2_unpack(int8_t *out, const uint8_t *bytes, const int8_t *values, size_t count);
void avx2_arrange(mm_activations *activations);
void avx2_accumulate(const mm_activations *activations, const weight_row *weights, int64_t *out,
                     size_t stride);

AVX2_INLINE lanes splat(uint32_t x) {
    return (lanes)_mm256_set1_epi32((int)x);
}

AVX2_INLINE lanes choose(signed_lanes condition, lanes if_true, lanes if_false) {
    return (lanes)_mm256_blendv_ps((__m256)if_false, (__m256)if_true, (__m256)condition);
}

AVX2_INLINE signed_lanes first_lanes(size_t count) {
    return (signed_lanes){0, 1, 2, 3, 4, 5, 6, 7} < (int)count;
}

// Up to LANES elements from `at`, of `count` in all; the other lanes are zero.
AVX2_INLINE lanes load(const uint32_t *words, size_t at, size_t count) {
    if (at + LANES <= count)
        return (lanes)_mm256_loadu_si256((const __m256i *)(words + at));
    return (lanes)_mm256_maskload_epi32((const int *)(words + at),
                                        (__m256i)first_lanes(count - at));
}

AVX2_INLINE lanes load_operand(row_operand operand, size_t at, size_t count) {
    return operand.step ? load(operand.words, at, count) : splat(*operand.words);
}

AVX2_INLINE void store(uint32_t *words, size_t at, size_t count, lanes x) {
    if (at + LANES <= count)
        _mm256_storeu_si256((__m256i *)(words + at), (__m256i)x);
    else
        _mm256_maskstore_epi32((int *)(words + at), (__m256i)first_lanes(count - at), (__m256i)x);
}

AVX2_INLINE lanes ftz(lanes x) {
    return x & ~((lanes)((x & FP32_INFINITY) == 0) >> 1);
}

AVX2_INLINE signed_lanes is_nan(lanes x) {
    return (signed_lanes)_mm256_cmp_ps((__m256)x, (__m256)x, _CMP_UNORD_Q);
}

// These take flushed operands and may give any NaN. A chain of them ends with settle_nan.
AVX2_INLINE lanes add(lanes a, lanes b) {
    return ftz((lanes)((__m256)a + (__m256)b));
}

AVX2_INLINE lanes sub(lanes a, lanes b) {
    return ftz((lanes)((__m256)a - (__m256)b));
}

AVX2_INLINE lanes mul(lanes a, lanes b) {
    return ftz((lanes)((__m256)a * (__m256)b));
}

AVX2_INLINE lanes settle_nan(lanes x) {
    return choose(is_nan(x), splat(FP32_NAN), x);
}

// Turns bits into signed numbers that compare in the specification's order, and back.
AVX2_INLINE lanes swap_order(lanes x) {
    return x ^ (lanes)((signed_lanes)x >> 31) >> 1;
}

AVX2_INLINE lanes signed_max(lanes a, lanes b) {
    return (lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

#endif
