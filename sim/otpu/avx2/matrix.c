// MM's integer work, on eight groups at a time.
#include "sim/otpu/avx2/lanes.h"

enum { VECTOR_BYTES = sizeof(__m256i), HALF_BYTES = sizeof(__m128i) };

AVX2_INLINE __m256i load_vector(const void *array, size_t index) {
    return _mm256_loadu_si256((const __m256i *)array + index);
}

AVX2 void avx2_unpack(int8_t *out, const uint8_t *bytes, const int8_t *values, size_t count) {
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)values));
    size_t i = 0;
    for (; i + HALF_BYTES <= count; i += HALF_BYTES) {
        __m256i wide = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(bytes + i)));
        __m256i nibbles = (wide | _mm256_slli_epi16(wide, 4)) & _mm256_set1_epi8(15);
        _mm256_storeu_si256((__m256i *)(out + 2 * i), _mm256_shuffle_epi8(table, nibbles));
    }
    if (i < count)
        plain_kernels.unpack(out + 2 * i, bytes + i, values, count - i);
}

// Each lane is the dot product of 4 elements. The weights give their signs to the activations,
// since one operand must be unsigned; two products, at most 2 * 128 * 127, cannot saturate.
AVX2_INLINE __m256i dot_vector(const int8_t *w, const int8_t *a, size_t index) {
    __m256i weights = load_vector(w, index);
    __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights),
                                         _mm256_sign_epi8(load_vector(a, index), weights));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// The same, summed over run number `index` of `length` vectors.
AVX2_INLINE __m256i dot_run(const int8_t *w, const int8_t *a, size_t index, size_t length) {
    __m256i sum = dot_vector(w, a, index * length);
    for (size_t i = 1; i < length; i++)
        sum = _mm256_add_epi32(sum, dot_vector(w, a, index * length + i));
    return sum;
}

// Lane i of each half is the sum of that half of run `first` + i.
AVX2_INLINE __m256i dot_four_runs(const int8_t *w, const int8_t *a, size_t first, size_t length) {
    return _mm256_hadd_epi32(
        _mm256_hadd_epi32(dot_run(w, a, first, length), dot_run(w, a, first + 1, length)),
        _mm256_hadd_epi32(dot_run(w, a, first + 2, length), dot_run(w, a, first + 3, length)));
}

// Lane g is the dot product of group g.
AVX2_INLINE __m256i dot_groups(const int8_t *w, const int8_t *a, size_t group_size) {
    if (group_size == 4)
        return dot_vector(w, a, 0);
    if (group_size == 8)
        return _mm256_permute4x64_epi64(_mm256_hadd_epi32(dot_vector(w, a, 0), dot_vector(w, a, 1)),
                                        _MM_SHUFFLE(3, 1, 2, 0));
    if (group_size == 16)
        return _mm256_permutevar8x32_epi32(dot_four_runs(w, a, 0, 1),
                                           _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    __m256i low = dot_four_runs(w, a, 0, group_size / VECTOR_BYTES);
    __m256i high = dot_four_runs(w, a, 4, group_size / VECTOR_BYTES);
    return _mm256_add_epi32(_mm256_blend_epi32(low, high, 0xf0),
                            _mm256_permute2x128_si256(low, high, 0x21));
}

AVX2_INLINE int64_t accumulate(const grouped_row *weights, const grouped_row *activations,
                               size_t groups, size_t group_size) {
    __m256i sums = _mm256_setzero_si256(); // Four of 64 bits.
    for (size_t batch = 0; batch < groups / MM_GROUP_BATCH; batch++) {
        size_t at = batch * MM_GROUP_BATCH * group_size;
        __m256i dots = dot_groups(weights->elements + at, activations->elements + at, group_size);
        // A negative count shifts everything out, as the specification asks.
        __m256i factors =
            _mm256_sllv_epi32(load_vector(weights->multipliers, batch),
                              _mm256_add_epi32(load_vector(weights->shifts, batch),
                                               load_vector(activations->shifts, batch)));
        sums += _mm256_mul_epi32(dots, factors) +
                _mm256_mul_epi32(_mm256_srli_epi64(dots, 32), _mm256_srli_epi64(factors, 32));
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

// The usual sizes are constants here, so each gets a loop of its own.
AVX2 int64_t avx2_accumulate(const grouped_row *weights, const grouped_row *activations,
                             size_t groups, size_t group_size) {
    if (group_size < 4)
        return plain_kernels.accumulate(weights, activations, groups, group_size);
    if (group_size == 8)
        return accumulate(weights, activations, groups, 8);
    if (group_size == 32)
        return accumulate(weights, activations, groups, 32);
    return accumulate(weights, activations, groups, group_size);
}
