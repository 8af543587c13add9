// The inner loops of the model. The plain set is the reference; any other gives the same bits.
#ifndef SIM_OTPU_KERNELS_H
#define SIM_OTPU_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum { SUM_PARTIALS = 64, MM_GROUP_BATCH = 8 };

// Element i is words[i * step], and the step is 1, or 0 for one value throughout.
typedef struct {
    const uint32_t *words;
    size_t step;
} row_operand;

static inline row_operand each_of(const uint32_t *words) {
    return (row_operand){words, 1};
}

static inline row_operand all_of(const uint32_t *word) {
    return (row_operand){word, 0};
}

// One row of MM's weights or activations. Rows have a multiple of MM_GROUP_BATCH groups; padding
// has zero elements. A product of two groups is shifted left by the sum of their `shifts`.
typedef struct {
    int8_t *elements;
    int32_t *shifts;      // W - dw, or -da.
    int32_t *multipliers; // m; weights only.
} grouped_row;

// `count` is never 0. An output may be exactly one of the inputs.
typedef struct {
    void (*map)(unsigned function, uint32_t *out, row_operand a, row_operand b, size_t count);
    // out = x * gate + factor * b
    void (*update)(uint32_t *out, const uint32_t *x, row_operand gate, uint32_t factor,
                   row_operand b, size_t count);
    uint32_t (*dot)(const uint32_t *a, row_operand b, size_t count);
    uint32_t (*max)(const uint32_t *x, size_t count);
    uint32_t (*max_abs)(const uint32_t *x, size_t count);
    // out = q8(x * factor)
    void (*quantize)(int8_t *out, const uint32_t *x, uint32_t factor, size_t count);
    // Two elements from each of `count` bytes, low nibble first, by a table of 16 values.
    void (*unpack)(int8_t *out, const uint8_t *bytes, const int8_t *values, size_t count);
    // No activation may be -128, except in the plain set.
    int64_t (*accumulate)(const grouped_row *weights, const grouped_row *activations, size_t groups,
                          size_t group_size);
} kernel_set;

extern const kernel_set plain_kernels;

const kernel_set *fastest_kernels(void); // For this CPU.

#endif
