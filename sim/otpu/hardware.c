// Which legal instructions the hardware of a configuration can run.
#include <string.h>

#include "sim/otpu/descriptor.h"

enum { K0 = SCALAR_K0, K1 };

static const struct {
    uint32_t op_count;
    scalar_op ops[3];
} hardware_programs[] = {
    {3,
     {{OTPU_VOP_MUL, 0, SCALAR_A, K0}, {OTPU_VOP_SUB, 1, SCALAR_X, 0}, {OTPU_VOP_MUL, 2, 1, K1}}},
    {2, {{OTPU_VOP_SUB, 1, SCALAR_X, SCALAR_A}, {OTPU_VOP_MUL, 2, 1, K1}}},
    {1, {{OTPU_VOP_MUL, 2, SCALAR_X, K1}}},
    {1, {{OTPU_VOP_MUL, 2, SCALAR_A, K1}}},
};

static bool has_hardware_program(const stream_descriptor *d) {
    for (size_t i = 0; i < COUNT_OF(hardware_programs); i++)
        if (d->op_count == hardware_programs[i].op_count &&
            memcmp(d->ops, hardware_programs[i].ops, d->op_count * sizeof *d->ops) == 0)
            return true;
    return false;
}

static const char *outside_stream_subset(const uint32_t *words, const stream_descriptor *d) {
    if (otpu_get(words, OTPU_FLAGS) &
        (OTPU_STREAM_FROM_TMEM | OTPU_STREAM_TO_TMEM | OTPU_STREAM_DISCARD))
        return "hardware runs STREAM only from DRAM to DRAM";
    if (!otpu_is_dstep_shape(d->rows, d->cols))
        return "hardware runs STREAM only on 1 to 256 rows of 64, 128, 192 or 256 columns";
    if (d->u_mode != UPDATE_FULL || d->b_src != B_SLOT || d->b_idx != 1 || d->d_reg != 2)
        return "hardware runs STREAM only with the update s*G + r2*(slot 1)";
    if (d->g_src != G_ONE && !(d->g_src == G_CONSTANT && d->g_idx == 0) &&
        !(d->g_src == G_SLOT && d->g_idx == 3))
        return "hardware runs STREAM only with K0, slot 3 or 1.0 as G";
    if ((d->q_en && d->q_idx) || d->q_self || d->out_p2 || d->o_reg_en)
        return "hardware runs STREAM only with dot(Y, slot 0) or nothing as the output";
    if (d->rinit || d->rsave || d->srs || d->drs)
        return "hardware runs STREAM only with rinit, rsave, srs and drs all 0";
    if (!has_hardware_program(d))
        return "hardware runs STREAM only with one of its four scalar programs";
    if (d->a_en != (d->scalars_used >> SCALAR_A & 1))
        return "hardware runs STREAM only with a_en set just when the scalar program uses A";
    if (d->a_en && (d->a_op != A_DOT_SLOT || (d->a_idx != 1 && d->a_idx != 2)))
        return "hardware runs STREAM only with a dot product with slot 1 or 2 as A";
    return NULL;
}

const char *otpu_unsupported(const otpu_model *model, unsigned slice) {
    const otpu_config *config = &model->config;
    const uint32_t *words = slice_next_words(model, &model->slices[slice]);
    unsigned opcode = words ? otpu_get(words, OTPU_OPCODE) : OTPU_NOP;
    if (opcode == OTPU_MM && otpu_get(words, OTPU_FLAGS) & OTPU_MM_PAIR && !config->has_pair)
        return "MM with PAIR needs hardware configured with PAIR on";
    if (opcode == OTPU_DSTEP && !config->has_dstep)
        return "DSTEP needs hardware configured with DSTEP on";
    if (opcode != OTPU_STREAM)
        return NULL;
    if (!config->has_stream)
        return "STREAM needs hardware configured with STREAM on";
    stream_descriptor descriptor;
    bool is_illegal = descriptor_decode(config, &model->slices[slice], words, &descriptor);
    return is_illegal ? NULL : outside_stream_subset(words, &descriptor);
}
