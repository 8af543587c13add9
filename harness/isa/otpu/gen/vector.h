#ifndef HARNESS_ISA_OTPU_GEN_VECTOR_H
#define HARNESS_ISA_OTPU_GEN_VECTOR_H

#include "harness/isa/otpu/gen/builder.h"

typedef struct {
    uint32_t function, b_mode, flags;
    uint32_t rows, columns;
    operand target, a, b, imm;
    uint32_t target_stride, a_stride, b_stride;
} vop_draft;

void gen_emit_vop(builder *self, const vop_draft *vop);

#endif
