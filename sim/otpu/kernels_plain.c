#include "sim/otpu/fp32.h"
#include "sim/otpu/kernels.h"

static uint32_t element(row_operand operand, size_t i) {
    return operand.words[i * operand.step];
}

static void map(unsigned function, uint32_t *out, row_operand a, row_operand b, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = fp32_apply(function, element(a, i), element(b, i));
}

static void update(uint32_t *out, const uint32_t *x, row_operand gate, uint32_t factor,
                   row_operand b, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = fp32_add(fp32_mul(x[i], element(gate, i)), fp32_mul(factor, element(b, i)));
}

// The padding counts: adding +0 turns a partial of -0 into +0.
static uint32_t dot(const uint32_t *a, row_operand b, size_t count) {
    uint32_t partials[SUM_PARTIALS] = {0};
    for (size_t i = 0; i < count || i % SUM_PARTIALS; i++) {
        uint32_t product = i < count ? fp32_mul(a[i], element(b, i)) : 0;
        partials[i % SUM_PARTIALS] = fp32_add(partials[i % SUM_PARTIALS], product);
    }
    for (size_t half = SUM_PARTIALS / 2; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            partials[i] = fp32_add(partials[i], partials[i + half]);
    return partials[0];
}

static uint32_t max(const uint32_t *x, size_t count) {
    uint32_t largest = x[0];
    for (size_t i = 0; i < count; i++)
        largest = fp32_max(largest, x[i]);
    return largest;
}

static uint32_t max_abs(const uint32_t *x, size_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fp32_max(largest, fp32_abs(x[i]));
    return largest;
}

static void quantize(int8_t *out, const uint32_t *x, uint32_t factor, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = fp32_to_int8(fp32_mul(x[i], factor));
}

static void unpack(int8_t *out, const uint8_t *bytes, const int8_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[2 * i] = values[bytes[i] & 15];
        out[2 * i + 1] = values[bytes[i] >> 4];
    }
}

static void arrange(mm_activations *activations) {
    activations->is_arranged = false;
}

static int64_t accumulate_row(const activation_row *row, const weight_row *weights, size_t groups,
                              size_t group_size) {
    int64_t accumulator = 0;
    for (size_t g = 0; g < groups; g++) {
        int32_t product = 0, shift = weights->shifts[g] + row->shifts[g];
        for (size_t i = g * group_size; i < (g + 1) * group_size; i++)
            product += weights->elements[i] * row->elements[i];
        if (shift >= 0)
            accumulator += ((int64_t)weights->multipliers[g] << shift) * product;
    }
    return accumulator;
}

static void accumulate(const mm_activations *activations, const weight_row *weights, int64_t *out,
                       size_t stride) {
    for (size_t j = 0; j < activations->row_count; j++)
        out[j * stride] = accumulate_row(&activations->rows[j], weights, activations->groups,
                                         activations->group_size);
}

const kernel_set plain_kernels = {map,      update, dot,     max,       max_abs,
                                  quantize, unpack, arrange, accumulate};

#ifndef __x86_64__
const kernel_set *fastest_kernels(void) {
    return &plain_kernels;
}
#endif
