#include "harness/isa/otpu/gen/kernels.h"

#include <math.h>
#include <string.h>

#include "harness/isa/otpu/gen/control.h"
#include "harness/isa/otpu/gen/kernel_ops.h"
#include "harness/isa/otpu/gen/vector.h"

static const float log2_e = (float)M_LOG2E;

static uint32_t block_size(const kernel *self) {
    return self->out->plan->config.block_size;
}

static uint32_t token_count(const kernel *self) {
    return (uint32_t)smaller(KERNEL_TOKENS, self->out->plan->config.mxu_columns);
}

// Tensors: x, gain, result.
static void rmsnorm(kernel *self) {
    tensor x = kernel_input(self, KERNEL_TOKENS, KERNEL_WIDTH, -4, 4);
    tensor gain = kernel_input(self, 1, x.columns, 0.5F, 1.5F);
    tensor norm = kernel_unary(self, OTPU_VOP_RSSQ, kernel_tensor(self, x.rows, 1), x);
    kernel_scalar(self, OTPU_VOP_MUL, norm, norm, 1.0F / KERNEL_WIDTH);
    kernel_scalar(self, OTPU_VOP_ADD, norm, norm, 1e-6F);
    kernel_unary(self, OTPU_VOP_RSQRT, norm, norm);
    kernel_binary(self, OTPU_VOP_MUL, x, x, norm);
    kernel_output(self, kernel_binary(self, OTPU_VOP_MUL, x, x, gain));
}

// Tensors: x, result.
static void softmax(kernel *self) {
    tensor x = kernel_input(self, KERNEL_TOKENS, KERNEL_WIDTH, -8, 8);
    kernel_scalar(self, OTPU_VOP_MUL, x, x, log2_e);
    tensor peak = kernel_unary(self, OTPU_VOP_RMAX, kernel_tensor(self, x.rows, 1), x);
    kernel_binary(self, OTPU_VOP_EXP2SUB, x, x, peak);
    tensor sum = kernel_unary(self, OTPU_VOP_RSUM, kernel_tensor(self, x.rows, 1), x);
    kernel_unary(self, OTPU_VOP_RECIP, sum, sum);
    kernel_output(self, kernel_binary(self, OTPU_VOP_MUL, x, x, sum));
}

static tensor linear_layer(kernel *self, uint32_t outputs, uint32_t inputs) {
    tensor result = kernel_tensor(self, token_count(self), outputs);
    kernel_multiply(self, OTPU_MM_RSC, result, 0, kernel_weights(self, outputs, inputs));
    return result;
}

// SwiGLU, D wide with 2D hidden units. Tensors: x, the gate, up and down matrices, result.
static void mlp(kernel *self) {
    uint32_t width = block_size(self), hidden = 2 * width;
    kernel_quantize(self, 0, kernel_input(self, token_count(self), width, -2, 2), NULL);
    tensor gate = linear_layer(self, hidden, width), up = linear_layer(self, hidden, width);
    tensor value = kernel_tensor(self, gate.rows, hidden);
    kernel_scalar(self, OTPU_VOP_MUL, value, gate, -log2_e);
    kernel_unary(self, OTPU_VOP_EXP2, value, value);
    kernel_scalar(self, OTPU_VOP_ADD, value, value, 1);
    kernel_unary(self, OTPU_VOP_RECIP, value, value);
    kernel_binary(self, OTPU_VOP_MUL, value, value, gate);
    kernel_binary(self, OTPU_VOP_MUL, value, value, up);
    kernel_quantize(self, 0, value, NULL);
    kernel_output(self, linear_layer(self, width, hidden));
}

typedef struct {
    tensor peak, sum, output;
} running_softmax;

static void attend_to_tile(kernel *self, running_softmax so_far, weights keys, weights values) {
    uint32_t tokens = so_far.output.rows;
    tensor scores = kernel_tensor(self, tokens, keys.rows);
    tensor peak = kernel_tensor(self, tokens, 1); // RMAX writes it, right behind the scores.
    tensor decay = kernel_tensor(self, tokens, 1), sum = kernel_tensor(self, tokens, 1);
    kernel_multiply(self, OTPU_MM_RSC | OTPU_MM_RMAX, scores, 0, keys);
    kernel_binary(self, OTPU_VOP_MAX, peak, peak, so_far.peak);
    kernel_binary(self, OTPU_VOP_EXP2SUB, decay, so_far.peak, peak);
    kernel_unary(self, OTPU_VOP_COPY, so_far.peak, peak);
    kernel_binary(self, OTPU_VOP_EXP2SUB, scores, scores, peak);
    kernel_unary(self, OTPU_VOP_RSUM, sum, scores);
    kernel_binary(self, OTPU_VOP_MUL, so_far.sum, so_far.sum, decay);
    kernel_binary(self, OTPU_VOP_ADD, so_far.sum, so_far.sum, sum);

    tensor value_scales = kernel_load(self, values.scales, 1, keys.rows);
    kernel_quantize(self, 1, scores, &value_scales);
    values.scales = literal(decay.address);
    kernel_multiply(self, OTPU_MM_UNIT | OTPU_MM_ACC | OTPU_MM_ASCALE, so_far.output, 1, values);
}

static tensor filled(kernel *self, uint32_t rows, uint32_t columns, float value) {
    tensor fresh = kernel_tensor(self, rows, columns);
    return kernel_scalar(self, OTPU_VOP_FILL, fresh, fresh, value);
}

// Flash attention over tiles of D keys. Tensors: queries, keys, values, result. Each tile of the
// values is stored transposed, and their scales belong to the keys.
static void attention(kernel *self) {
    enum { BYTES_CURSOR = 1, SCALES_CURSOR };
    uint32_t size = block_size(self), tokens = token_count(self);
    tensor queries = kernel_input(self, tokens, size, -8, 8);
    weights keys = kernel_weights(self, KERNEL_KEY_TILES * size, size);
    weights values = kernel_weights(self, KERNEL_KEY_TILES * size, size);
    keys.rows = values.rows = size;
    keys.bytes.reg = values.bytes.reg = BYTES_CURSOR;
    keys.scales.reg = values.scales.reg = SCALES_CURSOR;
    kernel_scalar(self, OTPU_VOP_MUL, queries, queries, log2_e);
    kernel_quantize(self, 0, queries, NULL);
    running_softmax so_far = {.peak = filled(self, tokens, 1, -INFINITY)};
    so_far.sum = filled(self, tokens, 1, 0);
    so_far.output = filled(self, tokens, size, 0);

    gen_emit_li(self->out, BYTES_CURSOR, 0);
    gen_emit_li(self->out, SCALES_CURSOR, 0);
    open_loop tiles =
        gen_open_loop(self->out, KERNEL_KEY_TILES, 1 << BYTES_CURSOR | 1 << SCALES_CURSOR);
    attend_to_tile(self, so_far, keys, values);
    gen_emit(self->out,
             (draft){OTPU_ADDI, .rd = BYTES_CURSOR, .a = {BYTES_CURSOR, .offset = size * size}});
    gen_emit(self->out,
             (draft){OTPU_ADDI, .rd = SCALES_CURSOR, .a = {SCALES_CURSOR, .offset = 4 * size}});
    gen_close_loop(self->out, tiles);

    kernel_unary(self, OTPU_VOP_RECIP, so_far.sum, so_far.sum);
    kernel_output(self,
                  kernel_binary(self, OTPU_VOP_MUL, so_far.output, so_far.output, so_far.sum));
}

typedef struct {
    uint64_t state;
    tensor query, key, value, decay, beta, output;
} delta_step;

// What DSTEP does, for hardware without it.
static void step_on_vpu(kernel *self, const delta_step *step) {
    tensor state = kernel_load(self, literal(step->state), step->value.rows, step->key.columns);
    tensor delta = kernel_tensor(self, state.rows, 1);
    kernel_binary(self, OTPU_VOP_RDOT, delta, state, step->key);
    kernel_binary(self, OTPU_VOP_MUL, delta, delta, step->decay);
    kernel_binary(self, OTPU_VOP_RSUB, delta, delta, step->value);
    kernel_binary(self, OTPU_VOP_MUL, delta, delta, step->beta);
    gen_emit_vop(self->out,
                 &(vop_draft){OTPU_VOP_OUTER, OTPU_B_ROW, OTPU_OUTER_SCALAR_GATE, state.rows,
                              state.columns, .target = literal(state.address),
                              .a = literal(step->decay.address), .b = literal(delta.address),
                              .imm = literal(step->key.address), .target_stride = state.stride,
                              .b_stride = 1});
    kernel_binary(self, OTPU_VOP_RDOT, step->output, state, step->query);
    kernel_store(self, step->state, state);
}

// A gated DeltaNet step. Tensors: state, query, key, value, decay, beta, result.
static void deltanet(kernel *self) {
    const uint32_t rows = KERNEL_STATE_ROWS, columns = STATE_COLUMN_UNIT;
    delta_step step = {.state = kernel_data(self, rows * columns, -1, 1)};
    step.query = kernel_input(self, 1, columns, -0.2F, 0.2F);
    step.key = kernel_input(self, 1, columns, -0.2F, 0.2F);
    step.value = kernel_input(self, rows, 1, -1, 1);
    step.decay = kernel_input(self, 1, 1, 0.8F, 1);
    step.beta = kernel_input(self, 1, 1, 0.1F, 0.9F);
    step.output = kernel_tensor(self, rows, 1);
    if (self->out->plan->config.has_dstep)
        gen_emit(self->out,
                 (draft){OTPU_DSTEP, .a = literal(step.state), .b = literal(step.query.address),
                         .c = literal(step.value.address), .w4 = halves(rows, columns),
                         .w5 = step.decay.address, .w6 = step.output.address, .w7 = 1});
    else
        step_on_vpu(self, &step);
    kernel_output(self, step.output);
}

const char *const kernel_names[] = {"rmsnorm", "softmax", "mlp", "attention", "deltanet", NULL};
static void (*const kernels[])(kernel *self) = {rmsnorm, softmax, mlp, attention, deltanet};

// A kernel writes only clean values, so it may use any part of TMEM.
static void emit_kernel(builder *out, size_t choice) {
    kernels[choice](&(kernel){.out = out});
    memset(out->now.tiles, 0, sizeof out->now.tiles);
}

static uint64_t kernel_length(builder *self, size_t choice) {
    slice_facts before = self->now;
    emit_kernel(self, choice);
    uint64_t length = self->now.has_failed ? UINT64_MAX : self->now.executed - before.executed;
    self->now = before;
    return length;
}

void gen_try_kernel(builder *slices, unsigned count, uint64_t budget) {
    size_t choice = between(slices, 0, COUNT_OF(kernels) - 1);
    if (kernel_length(slices, choice) <= budget)
        for (unsigned i = 0; i < count; i++)
            emit_kernel(&slices[i], choice);
}

bool gen_kernel_program(builder *slices, unsigned count, failure *why) {
    program_plan *plan = slices->plan;
    size_t choice = (size_t)plan->job->workload;
    plan->layout.constants = (span){0, plan->config.dram_bytes};
    uint64_t length = kernel_length(slices, choice);
    uint32_t trips = (uint32_t)(plan->job->length / length);
    for (builder *self = slices; self < slices + count && length != UINT64_MAX; self++) {
        open_loop loop = trips > 1 ? gen_open_loop(self, trips, UINT32_MAX) : (open_loop){0};
        emit_kernel(self, choice);
        if (trips > 1)
            gen_close_loop(self, loop);
    }
    if (length == UINT64_MAX || (slices->now.code_size + 1) * OTPU_WORDS > plan->config.imem_words)
        return fail(why, "the workload %s needs larger memories than this configuration has",
                    kernel_names[choice]);
    return true;
}
