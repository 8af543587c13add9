// Tensor operations to write kernels with. Each emits one instruction.
#ifndef HARNESS_ISA_OTPU_GEN_KERNEL_OPS_H
#define HARNESS_ISA_OTPU_GEN_KERNEL_OPS_H

#include "harness/isa/otpu/gen/builder.h"

typedef struct {
    builder *out;
    uint32_t tmem_used;
} kernel;

// fp32 in TMEM. As B of an element-wise operation, one row or one column is broadcast.
typedef struct {
    uint32_t address, rows, columns, stride;
} tensor;

// int8 rows in DRAM, followed by an fp32 scale for each.
typedef struct {
    operand bytes, scales;
    uint32_t rows, columns;
} weights;

// These put random data in DRAM and emit nothing. Values are uniform from `lowest` to `highest`.
uint64_t kernel_data(kernel *self, uint32_t count, float lowest, float highest);
weights kernel_weights(kernel *self, uint32_t rows, uint32_t columns);
tensor kernel_tensor(kernel *self, uint32_t rows, uint32_t columns);

tensor kernel_load(kernel *self, operand dram, uint32_t rows, uint32_t columns);
tensor kernel_input(kernel *self, uint32_t rows, uint32_t columns, float lowest, float highest);
void kernel_store(kernel *self, uint64_t dram, tensor values);
void kernel_output(kernel *self, tensor values);

// Each returns `target`.
tensor kernel_binary(kernel *self, uint32_t function, tensor target, tensor a, tensor b);
tensor kernel_scalar(kernel *self, uint32_t function, tensor target, tensor a, float b);
tensor kernel_unary(kernel *self, uint32_t function, tensor target, tensor a);

// Quantizes into ACT RAM from `block` on. `column_scales` may be NULL.
void kernel_quantize(kernel *self, uint32_t block, tensor values, const tensor *column_scales);
// target = ACT rows from `block` on, times the transposed matrix.
void kernel_multiply(kernel *self, uint32_t flags, tensor target, uint32_t block, weights matrix);

#endif
