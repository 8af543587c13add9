#include "sim/otpu/descriptor.h"

#include "sim/otpu/fp32.h"

enum { DESCRIPTOR_EXPONENT = 0x80 };

static const uint8_t scalar_functions[] = {
    OTPU_VOP_ADD,   OTPU_VOP_SUB,   OTPU_VOP_MUL,  OTPU_VOP_MAX,  OTPU_VOP_MIN,    OTPU_VOP_COPY,
    OTPU_VOP_RSQRT, OTPU_VOP_RECIP, OTPU_VOP_EXP2, OTPU_VOP_LOG2, OTPU_VOP_EXP2SUB};

static const char *load_payloads(const otpu_config *config, const slice_state *slice,
                                 uint32_t address, uint32_t count, uint32_t *payloads) {
    if (address + count > config->tmem_words)
        return "STREAM's descriptor must lie inside TMEM";
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = slice->tmem[address + i];
        if (fp32_exponent(word) != DESCRIPTOR_EXPONENT)
            return "each word of STREAM's descriptor must have the exponent field 0x80";
        payloads[i] = (word >> 31) << FP32_FRACTION_BITS | (word & FP32_FRACTION);
    }
    return NULL;
}

static uint32_t take_bits(uint32_t *payload, unsigned width) {
    uint32_t value = *payload & ((1U << width) - 1);
    *payload >>= width;
    return value;
}

static void decode_header(uint32_t *words, stream_descriptor *d) {
    d->rows = take_bits(&words[0], 12);
    d->cols = take_bits(&words[0], 12);
    d->a_en = take_bits(&words[1], 1);
    d->a_op = take_bits(&words[1], 2);
    d->a_idx = take_bits(&words[1], 2);
    d->u_mode = take_bits(&words[1], 2);
    d->g_src = take_bits(&words[1], 2);
    d->g_idx = take_bits(&words[1], 3);
    d->b_src = take_bits(&words[1], 2);
    d->b_idx = take_bits(&words[1], 3);
    d->d_reg = take_bits(&words[1], 3);
    d->q_en = take_bits(&words[1], 1);
    d->q_idx = take_bits(&words[1], 2);
    d->out_p2 = take_bits(&words[1], 1);
    d->op_count = take_bits(&words[2], 4);
    d->rinit = take_bits(&words[2], 4);
    d->rsave = take_bits(&words[2], 4);
    d->q_self = take_bits(&words[2], 1);
    d->o_reg_en = take_bits(&words[2], 1);
    d->o_reg = take_bits(&words[2], 3);
    d->srs = take_bits(&words[4], 12);
    d->drs = take_bits(&words[4], 12);
}

static const char *decode_ops(uint32_t *words, stream_descriptor *d) {
    for (uint32_t i = 0; i < d->op_count; i++) {
        uint32_t code = take_bits(&words[i], 4);
        if (code >= COUNT_OF(scalar_functions))
            return "STREAM's scalar ops must be from 0 to 10";
        scalar_op *op = &d->ops[i];
        op->function = scalar_functions[code];
        op->target = take_bits(&words[i], 3);
        op->x = take_bits(&words[i], 4);
        op->y = take_bits(&words[i], 4);
        d->scalars_used |= 1U << op->x | (otpu_vop_uses_b(op->function) ? 1U << op->y : 0);
    }
    return NULL;
}

static const char *find_uses(stream_descriptor *d) {
    uint32_t slots = 0, constants = d->rinit;
    if (d->a_en) {
        slots |= d->a_op == A_DOT_SLOT ? 1U << d->a_idx : 0;
        constants |= d->a_op == A_DOT_CONSTANT ? 1U << d->a_idx : 0;
    }
    if (descriptor_uses_g(d)) {
        slots |= d->g_src == G_SLOT ? 1U << d->g_idx : 0;
        constants |= d->g_src == G_CONSTANT ? 1U << d->g_idx : 0;
    }
    if (descriptor_uses_b(d)) {
        if (d->b_src > B_REGISTER)
            return "STREAM's b_src must not be 3";
        slots |= d->b_src == B_SLOT ? 1U << d->b_idx : 0;
        constants |= d->b_src == B_CONSTANT ? 1U << d->b_idx : 0;
    }
    if ((d->q_en && !d->q_self) || d->out_p2)
        slots |= 1U << d->q_idx;
    if (slots >> STREAM_SLOTS || constants >> STREAM_CONSTANTS)
        return "STREAM's slot and constant indices must be from 0 to 3";
    d->slots_used = slots;
    d->scalars_used |= constants << SCALAR_K0;
    return NULL;
}

const char *descriptor_decode(const otpu_config *config, const slice_state *slice,
                              const uint32_t *words, stream_descriptor *descriptor) {
    uint32_t address = otpu_get(words, OTPU_STREAM_DESCRIPTOR), payloads[MAX_SCALAR_OPS];
    const char *rule = load_payloads(config, slice, address, DESCRIPTOR_HEADER_WORDS, payloads);
    if (rule)
        return rule;
    *descriptor = (stream_descriptor){0};
    decode_header(payloads, descriptor);
    if (!descriptor->rows || !descriptor->cols)
        return "STREAM's rows and cols must not be 0";
    if (descriptor->q_en && descriptor->o_reg_en)
        return "STREAM has one output a row, so q_en does not go with o_reg_en";
    rule = load_payloads(config, slice, address + DESCRIPTOR_HEADER_WORDS, descriptor->op_count,
                         payloads);
    if (!rule)
        rule = decode_ops(payloads, descriptor);
    return rule ? rule : find_uses(descriptor);
}
