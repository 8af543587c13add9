#include "harness/isa/otpu/gen/kernel_ops.h"

#include <math.h>
#include <stdlib.h>

#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/vector.h"

uint64_t kernel_data(kernel *self, uint32_t count, float lowest, float highest) {
    float *values = allocate_zeroed(count, sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] =
            lowest + (highest - lowest) * ((float)between(self->out, 0, 1 << 24) / (1 << 24));
    uint64_t address =
        gen_constant(self->out, values, count * sizeof *values, self->out->plan->config.block_size);
    free(values);
    return address;
}

weights kernel_weights(kernel *self, uint32_t rows, uint32_t columns) {
    size_t size = (size_t)rows * columns;
    uint8_t *bytes = allocate_zeroed(size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(between(self->out, 0, 254) - 127);
    uint64_t address = gen_constant(self->out, bytes, size, self->out->plan->config.block_size);
    free(bytes);
    float scale = 1 / (64 * sqrtf((float)columns)); // Outputs are about as large as inputs.
    return (weights){literal(address), literal(kernel_data(self, rows, scale / 2, 2 * scale)), rows,
                     columns};
}

tensor kernel_tensor(kernel *self, uint32_t rows, uint32_t columns) {
    tensor fresh = {self->tmem_used, rows, columns, columns};
    self->tmem_used += rows * columns;
    require(self->out, self->tmem_used <= self->out->plan->config.tmem_words);
    return fresh;
}

tensor kernel_load(kernel *self, operand dram, uint32_t rows, uint32_t columns) {
    tensor values = kernel_tensor(self, rows, columns);
    gen_emit(self->out, (draft){OTPU_LD, .a = dram, .b = literal(values.address),
                                .c = literal((uint64_t)rows * columns)});
    return values;
}

tensor kernel_input(kernel *self, uint32_t rows, uint32_t columns, float lowest, float highest) {
    return kernel_load(self, literal(kernel_data(self, rows * columns, lowest, highest)), rows,
                       columns);
}

void kernel_store(kernel *self, uint64_t dram, tensor values) {
    gen_emit(self->out, (draft){OTPU_ST, .a = literal(dram), .b = literal(values.address),
                                .c = literal((uint64_t)values.rows * values.columns)});
}

void kernel_output(kernel *self, tensor values) {
    kernel_store(self, kernel_data(self, values.rows * values.columns, 0, 0), values);
}

static vop_draft draft_vop(uint32_t function, tensor target, tensor a) {
    return (vop_draft){function,
                       OTPU_B_IMMEDIATE,
                       .rows = a.rows,
                       .columns = a.columns,
                       .target = literal(target.address),
                       .a = literal(a.address),
                       .target_stride = target.stride,
                       .a_stride = a.stride};
}

tensor kernel_binary(kernel *self, uint32_t function, tensor target, tensor a, tensor b) {
    vop_draft vop = draft_vop(function, target, a);
    vop.b_mode = b.columns < a.columns ? OTPU_B_ROW : b.rows < a.rows ? OTPU_B_COLUMN : OTPU_B_FULL;
    vop.b = literal(b.address);
    vop.b_stride = b.rows < a.rows ? 0 : b.stride;
    gen_emit_vop(self->out, &vop);
    return target;
}

tensor kernel_scalar(kernel *self, uint32_t function, tensor target, tensor a, float b) {
    vop_draft vop = draft_vop(function, target, a);
    vop.imm = literal(fp32_bits(b));
    gen_emit_vop(self->out, &vop);
    return target;
}

tensor kernel_unary(kernel *self, uint32_t function, tensor target, tensor a) {
    return kernel_scalar(self, function, target, a, 0);
}

void kernel_quantize(kernel *self, uint32_t block, tensor values, const tensor *column_scales) {
    const otpu_sizes *config = &self->out->plan->config;
    uint32_t blocks = values.columns / config->block_size;
    require(self->out, block + blocks <= config->act_blocks);
    gen_emit(self->out,
             (draft){OTPU_QACT, column_scales ? OTPU_QACT_CSCALE : 0, .a = literal(values.address),
                     .b = literal(halves(values.rows | block << 8, blocks)),
                     .c = literal(values.stride),
                     .w4 = column_scales ? column_scales->address : 0});
}

void kernel_multiply(kernel *self, uint32_t flags, tensor target, uint32_t block, weights matrix) {
    uint32_t blocks = matrix.columns / self->out->plan->config.block_size;
    gen_emit(self->out,
             (draft){OTPU_MM, flags, .a = matrix.bytes, .b = matrix.scales,
                     .c = literal(target.address), .w4 = halves(matrix.rows, blocks),
                     .w5 = matrix.columns, .w6 = halves(target.stride, target.rows | block << 8),
                     .w7 = sizeof(float)});
}
