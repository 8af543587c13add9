// MM's integer work. A batch of eight groups is turned so that lane g of every vector holds a quad,
// four elements, of group g. A group's dot product then gathers in one lane.
#include "sim/otpu/avx2/lanes.h"

enum { QUAD = 4, HALF_BYTES = sizeof(__m128i), MAX_GROUP_SIZE = 128, ROWS_AT_ONCE = 4 };

#define QUAD_BIAS 0x80808080U // Adds 128 to each element, which makes it unsigned.

AVX2_INLINE __m256i load_vector(const void *array, size_t index) {
    return _mm256_loadu_si256((const __m256i *)array + index);
}

AVX2 void avx2_unpack(int8_t *out, const uint8_t *bytes, const int8_t *values, size_t count) {
    __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)values));
    __m256i mask = _mm256_set1_epi8(15);
    size_t i = 0;
    for (; i + sizeof(__m256i) <= count; i += sizeof(__m256i)) {
        __m256i both = _mm256_permute4x64_epi64(load_vector(bytes + i, 0), _MM_SHUFFLE(3, 1, 2, 0));
        __m256i low = _mm256_shuffle_epi8(table, both & mask);
        __m256i high = _mm256_shuffle_epi8(table, _mm256_srli_epi16(both, 4) & mask);
        _mm256_storeu_si256((__m256i *)(out + 2 * i), _mm256_unpacklo_epi8(low, high));
        _mm256_storeu_si256((__m256i *)(out + 2 * i) + 1, _mm256_unpackhi_epi8(low, high));
    }
    if (i < count)
        plain_kernels.unpack(out + 2 * i, bytes + i, values, count - i);
}

static void turn_activations(int8_t *batch, size_t size, uint32_t bias) {
    uint32_t quads[MM_GROUP_BATCH * MAX_GROUP_SIZE / QUAD];
    memcpy(quads, batch, MM_GROUP_BATCH * size);
    for (size_t i = 0; i < size / QUAD; i++) {
        for (size_t g = 0; g < MM_GROUP_BATCH; g++, batch += QUAD) {
            uint32_t quad = quads[g * size / QUAD + i] ^ bias;
            memcpy(batch, &quad, QUAD);
        }
    }
}

// Groups smaller than a quad are left to the plain kernel. So is an activation of -128, which has
// no negative; the quantizer never makes one, but the back door can store it.
void avx2_arrange(mm_activations *activations) {
    size_t size = activations->group_size, length = activations->groups * size;
    activations->is_arranged = size >= QUAD;
    for (size_t j = 0; j < activations->row_count; j++)
        activations->is_arranged &= !memchr(activations->rows[j].elements, 0x80, length);
    for (size_t j = 0; activations->is_arranged && j < activations->row_count; j++)
        for (size_t at = 0; at < length; at += MM_GROUP_BATCH * size)
            turn_activations(activations->rows[j].elements + at, size,
                             activations->meet_small_weights ? QUAD_BIAS : 0);
}

// Turns up to four quads of each group, starting at `first`, and returns how many.
AVX2_INLINE size_t turn_weights(const int8_t *first, size_t size, __m256i quads[4]) {
    if (size == 4) {
        quads[0] = load_vector(first, 0);
        return 1;
    }
    if (size == 8) {
        __m256i evens_then_odds = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
        __m256i low = _mm256_permutevar8x32_epi32(load_vector(first, 0), evens_then_odds);
        __m256i high = _mm256_permutevar8x32_epi32(load_vector(first, 1), evens_then_odds);
        quads[0] = _mm256_permute2x128_si256(low, high, 0x20);
        quads[1] = _mm256_permute2x128_si256(low, high, 0x31);
        return 2;
    }
    __m256i rows[4];
#pragma GCC unroll 4
    for (size_t g = 0; g < 4; g++)
        rows[g] = _mm256_loadu2_m128i((const __m128i *)(first + (g + 4) * size),
                                      (const __m128i *)(first + g * size));
    __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    quads[0] = _mm256_unpacklo_epi64(low01, low23);
    quads[1] = _mm256_unpackhi_epi64(low01, low23);
    quads[2] = _mm256_unpacklo_epi64(high01, high23);
    quads[3] = _mm256_unpackhi_epi64(high01, high23);
    return 4;
}

AVX2_INLINE __m256i widen_pairs(__m256i pairs) {
    return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// The CPU multiplies unsigned by signed bytes, so the weights give their signs to the activations.
// A pair of products, at most 2 * 128 * 127, just fits 16 bits.
AVX2_INLINE __m256i dot_any_weights(const __m256i *weights, size_t count, const int8_t *elements) {
    __m256i dots = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        __m256i signs = _mm256_sign_epi8(load_vector(elements, i), weights[i]);
        dots = _mm256_add_epi32(
            dots, widen_pairs(_mm256_maddubs_epi16(_mm256_abs_epi8(weights[i]), signs)));
    }
    return dots;
}

// With small weights, four pairs fit 16 bits even on biased activations. What the bias adds is the
// same for every row, so the compiler works it out once.
AVX2_INLINE __m256i dot_small_weights(const __m256i *weights, size_t count, const int8_t *biased) {
    __m256i pairs = _mm256_setzero_si256(), weight_sum = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(load_vector(biased, i), weights[i]));
        weight_sum = _mm256_add_epi8(weight_sum, weights[i]);
    }
    __m256i excess = _mm256_maddubs_epi16((__m256i)splat(QUAD_BIAS), weight_sum);
    return widen_pairs(_mm256_sub_epi16(pairs, excess));
}

// Four 64-bit sums. A negative count shifts everything out, as the specification asks.
AVX2_INLINE __m256i scale_groups(__m256i dots, const weight_row *weights,
                                 const activation_row *activations, size_t batch) {
    __m256i shifts = _mm256_add_epi32(load_vector(weights->shifts, batch),
                                      load_vector(activations->shifts, batch));
    __m256i factors = _mm256_sllv_epi32(load_vector(weights->multipliers, batch), shifts);
    return _mm256_mul_epi32(dots, factors) +
           _mm256_mul_epi32(_mm256_srli_epi64(dots, 32), _mm256_srli_epi64(factors, 32));
}

// Constants where it is used, so that each usual combination gets straight code.
typedef struct {
    size_t row_count, group_size;
    bool has_small_weights;
} shape;

// The rows share the work of turning the weights.
AVX2_INLINE void add_batch(shape form, const weight_row *weights, const activation_row *rows,
                           size_t batch, __m256i *sums) {
    size_t start = batch * MM_GROUP_BATCH * form.group_size;
    __m256i dots[ROWS_AT_ONCE] = {0};
#pragma GCC unroll 2
    for (size_t at = 0; at < form.group_size; at += HALF_BYTES) {
        __m256i quads[4];
        size_t count = turn_weights(weights->elements + start + at, form.group_size, quads);
#pragma GCC unroll 4
        for (size_t j = 0; j < form.row_count; j++) {
            const int8_t *elements = rows[j].elements + start + at * MM_GROUP_BATCH;
            dots[j] = _mm256_add_epi32(dots[j], form.has_small_weights
                                                    ? dot_small_weights(quads, count, elements)
                                                    : dot_any_weights(quads, count, elements));
        }
    }
#pragma GCC unroll 4
    for (size_t j = 0; j < form.row_count; j++)
        sums[j] += scale_groups(dots[j], weights, &rows[j], batch);
}

AVX2_INLINE void add_batches(shape form, const weight_row *weights, const activation_row *rows,
                             size_t batches, __m256i *sums) {
    if (form.has_small_weights)
        for (size_t batch = 0; batch < batches; batch++)
            add_batch((shape){form.row_count, form.group_size, true}, weights, rows, batch, sums);
    else
        for (size_t batch = 0; batch < batches; batch++)
            add_batch((shape){form.row_count, form.group_size, false}, weights, rows, batch, sums);
}

AVX2_INLINE void accumulate_rows(const mm_activations *activations, const weight_row *weights,
                                 size_t first, size_t count, int64_t *out, size_t stride) {
    const activation_row *rows = activations->rows + first;
    size_t size = activations->group_size, batches = activations->groups / MM_GROUP_BATCH;
    bool is_small = activations->meet_small_weights;
    __m256i sums[ROWS_AT_ONCE] = {0};
    if (size == 4)
        add_batches((shape){count, 4, is_small}, weights, rows, batches, sums);
    else if (size == 8)
        add_batches((shape){count, 8, is_small}, weights, rows, batches, sums);
    else if (size == 32)
        add_batches((shape){count, 32, is_small}, weights, rows, batches, sums);
    else
        add_batches((shape){count, size, is_small}, weights, rows, batches, sums);
#pragma GCC unroll 4
    for (size_t j = 0; j < count; j++)
        out[(first + j) * stride] = sums[j][0] + sums[j][1] + sums[j][2] + sums[j][3];
}

AVX2 void avx2_accumulate(const mm_activations *activations, const weight_row *weights,
                          int64_t *out, size_t stride) {
    if (!activations->is_arranged) {
        plain_kernels.accumulate(activations, weights, out, stride);
        return;
    }
    size_t j = 0;
    for (; j + ROWS_AT_ONCE <= activations->row_count; j += ROWS_AT_ONCE)
        accumulate_rows(activations, weights, j, ROWS_AT_ONCE, out, stride);
    for (; j < activations->row_count; j++)
        accumulate_rows(activations, weights, j, 1, out, stride);
}
