// STREAM: rows pass through a reduction, a scalar program and an update, as a descriptor says.
#include "sim/otpu/descriptor.h"
#include "sim/otpu/execute.h"
#include "sim/otpu/fp32.h"

enum { FIRST_KEPT_REGISTER = 4, RESERVED_FLAGS = 0xf0 };

typedef struct {
    stream_descriptor d;
    effects_region source, target, outputs; // Empty if unused.
    uint64_t constants_address, constant_stride;
    // Copies of what is read first.
    uint32_t *slots[STREAM_SLOTS], *x;
    uint32_t scalars[SCALAR_OPERANDS];
} stream;

static bool decode_rows(execution *run, const stream *op, unsigned word, bool is_in_tmem,
                        uint32_t stride, effects_region *region) {
    uint32_t address = load_sum(run, OTPU_RA, word), rows = op->d.rows, cols = op->d.cols;
    uint64_t row_bytes = cols * sizeof(uint32_t);
    *region = is_in_tmem ? tmem_rows(address, rows, cols, stride ? stride : cols)
                         : dram_rows(address, rows, row_bytes, row_bytes);
    return is_in_tmem ||
           check_multiple(run, address, run->config->block_size, "STREAM's DRAM address");
}

static bool decode_streams(execution *run, stream *op) {
    if (!has_flag(run, OTPU_STREAM_ZERO) &&
        !decode_rows(run, op, 2, has_flag(run, OTPU_STREAM_FROM_TMEM), op->d.srs, &op->source))
        return false;
    if (!has_flag(run, OTPU_STREAM_DISCARD) &&
        !decode_rows(run, op, 3, has_flag(run, OTPU_STREAM_TO_TMEM), op->d.drs, &op->target))
        return false;
    op->outputs = tmem_span(run->words[7], descriptor_has_output(&op->d) ? op->d.rows : 0);
    return check_read(run, op->source, "STREAM's source") &&
           check_range(run, op->target, "STREAM's destination") &&
           check_range(run, op->outputs, "STREAM's row outputs");
}

// NULL after a refusal.
static uint32_t *copy_operand(execution *run, uint64_t address, size_t count, const char *what) {
    if (!check_read(run, tmem_span(address, count), what))
        return NULL;
    return memcpy(take_scratch(run, count, sizeof(uint32_t)), run->slice->tmem + address,
                  count * sizeof(uint32_t));
}

static bool load_vectors(execution *run, stream *op) {
    uint64_t first_slot = op->d.slots_used ? load_sum(run, OTPU_RB, 4) : 0;
    for (uint64_t i = 0; i < STREAM_SLOTS; i++) {
        if (!(op->d.slots_used >> i & 1))
            continue;
        op->slots[i] = copy_operand(run, first_slot + i * op->d.cols, op->d.cols, "STREAM's slot");
        if (!op->slots[i])
            return false;
    }
    if (!(op->d.scalars_used >> SCALAR_X & 1))
        return true;
    op->x = copy_operand(run, load_sum(run, OTPU_RC, 5), op->d.rows, "STREAM's X");
    return op->x != NULL;
}

static uint64_t constant_address(const stream *op, unsigned j) {
    return op->constants_address + j * op->constant_stride;
}

static bool load_constants(execution *run, stream *op) {
    uint32_t used = op->d.scalars_used >> SCALAR_K0 & ((1U << STREAM_CONSTANTS) - 1);
    op->constants_address = used || op->d.rsave ? load_sum(run, OTPU_RD, 6) : 0;
    op->constant_stride = field_of(run, OTPU_STREAM_KS);
    op->scalars[SCALAR_ONE] = FP32_ONE;
    for (unsigned j = 0; j < STREAM_CONSTANTS; j++) {
        effects_region word = tmem_span(constant_address(op, j), 1);
        if (op->d.rsave >> j & 1 && !check_range(run, word, "STREAM's saved register"))
            return false;
        if (!(used >> j & 1))
            continue;
        if (!check_read(run, word, "STREAM's constant"))
            return false;
        op->scalars[SCALAR_K0 + j] = run->slice->tmem[word.address];
        if (op->d.rinit >> j & 1)
            op->scalars[FIRST_KEPT_REGISTER + j] = op->scalars[SCALAR_K0 + j];
    }
    return true;
}

static void load_row(const execution *run, const stream *op, uint32_t r, uint32_t *s) {
    size_t bytes = op->d.cols * sizeof *s;
    if (!op->source.rows)
        memset(s, 0, bytes);
    else if (op->source.space == OTPU_SPACE_TMEM)
        memcpy(s, run->slice->tmem + region_row(op->source, r), bytes);
    else
        sparse_memory_read(run->slice->dram, region_row(op->source, r), s, bytes);
}

static uint32_t reduce_row(const kernel_set *kernels, const stream *op, const uint32_t *s) {
    const stream_descriptor *d = &op->d;
    switch (d->a_op) {
    case A_DOT_SLOT:
        return kernels->dot(s, each_of(op->slots[d->a_idx]), d->cols);
    case A_DOT_SELF:
        return kernels->dot(s, each_of(s), d->cols);
    case A_DOT_CONSTANT:
        return kernels->dot(s, all_of(&op->scalars[SCALAR_K0 + d->a_idx]), d->cols);
    default:
        return kernels->max(s, d->cols);
    }
}

static row_operand operand_g(const stream *op) {
    const stream_descriptor *d = &op->d;
    if (!descriptor_uses_g(d) || d->g_src == G_ONE)
        return all_of(&op->scalars[SCALAR_ONE]);
    if (d->g_src == G_SLOT)
        return each_of(op->slots[d->g_idx]);
    return all_of(&op->scalars[d->g_src == G_CONSTANT ? SCALAR_K0 + d->g_idx : d->g_idx]);
}

static row_operand operand_b(const stream *op) {
    const stream_descriptor *d = &op->d;
    if (d->b_src == B_SLOT)
        return each_of(op->slots[d->b_idx]);
    return all_of(&op->scalars[d->b_src == B_CONSTANT ? SCALAR_K0 + d->b_idx : d->b_idx]);
}

// Turns s into Y. To an addition, s * 1.0 is the same as s.
static void update_row(const kernel_set *kernels, const stream *op, uint32_t *s) {
    const stream_descriptor *d = &op->d;
    if (descriptor_uses_b(d))
        kernels->update(s, s, operand_g(op), op->scalars[d->d_reg], operand_b(op), d->cols);
    else
        kernels->map(d->u_mode == UPDATE_GATE ? OTPU_VOP_MUL : OTPU_VOP_COPY, s, each_of(s),
                     operand_g(op), d->cols);
}

// Returns the row's output, if it has one.
static uint32_t process_row(execution *run, stream *op, uint32_t r, uint32_t *s) {
    const stream_descriptor *d = &op->d;
    uint32_t *scalars = op->scalars;
    load_row(run, op, r, s);
    scalars[SCALAR_A] = d->a_en ? reduce_row(run->kernels, op, s) : 0;
    scalars[SCALAR_X] = op->x ? op->x[r] : 0;
    for (const scalar_op *step = d->ops; step < d->ops + d->op_count; step++)
        scalars[step->target] = fp32_apply(step->function, scalars[step->x], scalars[step->y]);
    update_row(run->kernels, op, s);

    row_operand q = each_of(op->slots[d->q_idx]);
    uint32_t output =
        d->q_en ? run->kernels->dot(s, d->q_self ? each_of(s) : q, d->cols) : scalars[d->o_reg];
    if (d->out_p2)
        run->kernels->map(OTPU_VOP_MUL, s, each_of(s), q, d->cols);
    if (op->target.space == OTPU_SPACE_TMEM)
        store_tmem(run, region_row(op->target, r), s, op->target.count);
    else if (op->target.space == OTPU_SPACE_DRAM)
        store_dram(run, region_row(op->target, r), s, op->target.count);
    return output;
}

bool execute_stream(execution *run) {
    if (has_flag(run, RESERVED_FLAGS))
        return refuse_illegal(
            run, "STREAM's flags 7:4 must be 0: they select DRAM above 4 GiB in other revisions");
    stream op = {0};
    const char *rule = descriptor_decode(run->config, run->slice, run->words, &op.d);
    if (rule)
        return refuse_illegal(run, "%s", rule);
    effects_add_read(run->record, tmem_span(field_of(run, OTPU_STREAM_DESCRIPTOR),
                                            DESCRIPTOR_HEADER_WORDS + op.d.op_count));
    if (!decode_streams(run, &op) || !load_vectors(run, &op) || !load_constants(run, &op))
        return false;

    uint32_t *s = take_scratch(run, op.d.cols, sizeof *s);
    uint32_t *outputs = take_scratch(run, op.d.rows, sizeof *outputs);
    for (uint32_t r = 0; r < op.d.rows; r++)
        outputs[r] = process_row(run, &op, r, s);
    if (op.outputs.count)
        store_tmem(run, op.outputs.address, outputs, op.outputs.count);
    for (unsigned j = 0; j < STREAM_CONSTANTS; j++)
        if (op.d.rsave >> j & 1)
            store_tmem(run, constant_address(&op, j), &op.scalars[FIRST_KEPT_REGISTER + j], 1);
    return true;
}
