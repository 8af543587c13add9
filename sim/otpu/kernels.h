// The inner loops of the model. The plain set is the reference; any other gives the same bits.
#ifndef SIM_OTPU_KERNELS_H
#define SIM_OTPU_KERNELS_H

#include <stdbool.h>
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

typedef struct {
    int8_t *elements;
    int32_t *shifts; // -da of each group.
} activation_row;

typedef struct {
    size_t groups, group_size; // Padded with zero elements to a multiple of MM_GROUP_BATCH groups.
    activation_row *rows;
    size_t row_count;
    bool meet_small_weights; // No weight is outside -12..12.
    bool is_arranged;
} mm_activations;

// The product of two groups is multiplied by m, and shifted left by the sum of their shifts.
typedef struct {
    const int8_t *elements;
    int32_t *shifts, *multipliers; // W - dw and m of each group.
} weight_row;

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
    // Called once, when the activations are filled in: it may reorder them for `accumulate`.
    void (*arrange)(mm_activations *activations);
    // Row j's accumulator goes to out[j * stride].
    void (*accumulate)(const mm_activations *activations, const weight_row *weights, int64_t *out,
                       size_t stride);
} kernel_set;

extern const kernel_set plain_kernels;

const kernel_set *fastest_kernels(void); // For this CPU.

#endif
