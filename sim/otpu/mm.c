#include "sim/otpu/mm.h"

#include "sim/otpu/fp32.h"

enum { MAX_ROWS = 255, MAX_BLOCKS = 255, MAX_GROUPS_PER_BLOCK = 8, QUARTERS = 4 };

typedef struct {
    size_t groups, group_size; // Of a row, with its padding.
    grouped_row weights, activations[MAX_ROWS];
    uint8_t *packed; // A row of 4-bit weights.
    const kernel_set *kernels;
} operands;

static void prepare_operands(execution *run, const mm *op, operands *rows) {
    size_t batches = (op->blocks * op->format->groups + MM_GROUP_BATCH - 1) / MM_GROUP_BATCH;
    size_t groups = rows->groups = batches * MM_GROUP_BATCH;
    rows->group_size = run->config->block_size / op->format->groups;
    size_t length = groups * rows->group_size;
    size_t element_bytes = (op->m + 1) * length, number_bytes = (op->m + 2) * groups * 4;
    int8_t *elements = memset(take_scratch(run, element_bytes, 1), 0, element_bytes);
    int32_t *numbers = memset(take_scratch(run, number_bytes, 1), 0, number_bytes);
    rows->weights = (grouped_row){elements, numbers, numbers + groups};
    for (size_t j = 0; j < op->m; j++)
        rows->activations[j] =
            (grouped_row){elements + (j + 1) * length, numbers + (j + 2) * groups, NULL};
    rows->packed = take_scratch(run, op->weights.count, 1);
    rows->kernels = run->kernels;
    // What UNIT and RSC leave in place: dw = 0, m = 1.
    for (size_t g = 0; g < groups; g++) {
        rows->weights.shifts[g] = op->format->width;
        rows->weights.multipliers[g] = 1;
    }
}

static void load_activations(const execution *run, const mm *op, uint32_t j, operands *rows) {
    size_t block_size = run->config->block_size, groups = op->format->groups;
    grouped_row *row = &rows->activations[j];
    for (uint32_t k = 0; k < op->blocks; k++) {
        size_t record = act_record(run->config, mm_act_row(op, j, k), op->first_block + k);
        memcpy(row->elements + k * block_size, run->slice->act + record * block_size, block_size);
        for (size_t g = 0; g < groups; g++)
            row->shifts[k * groups + g] =
                -run->slice->scales[record].offsets[g * QUARTERS / groups];
    }
    // The quantizer never makes -128, but the back door can store it.
    if (memchr(row->elements, 0x80, op->blocks * block_size))
        rows->kernels = &plain_kernels;
}

static void load_weights(const execution *run, const mm *op, uint32_t n, operands *rows) {
    const int8_t *nibbles = op->format->nibbles;
    sparse_memory_read(run->slice->dram, region_row(op->weights, n),
                       nibbles ? (void *)rows->packed : rows->weights.elements, op->weights.count);
    if (nibbles)
        run->kernels->unpack(rows->weights.elements, rows->packed, nibbles, op->weights.count);
}

static void set_int8_scales(const mm *op, const uint8_t *bytes, grouped_row row) {
    for (size_t k = 0, blocks = op->blocks; k < blocks; k++) {
        int32_t shift = op->format->width - bytes[k];
        for (size_t g = 0; g < QUARTERS; g++)
            row.shifts[k * QUARTERS + g] = shift;
    }
}

static void set_4bit_scales(const mm *op, const uint8_t *bytes, grouped_row row) {
    for (size_t k = 0, blocks = op->blocks; k < blocks; k++) {
        uint32_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        int32_t shift = op->format->width - (int32_t)(word & 0xff);
        for (size_t g = 0; g < QUARTERS; g++) {
            row.shifts[k * QUARTERS + g] = shift;
            row.multipliers[k * QUARTERS + g] = (int32_t)(word >> (8 + 6 * g) & 63);
        }
    }
}

// False if a scale has its sign bit set.
static bool set_nvfp4_scales(const mm *op, const uint8_t *bytes, grouped_row row) {
    for (size_t g = 0; g < op->block_scales.count; g++) {
        if (bytes[g] & 0x80)
            return false;
        int32_t exponent = bytes[g] >> 3;
        row.shifts[g] = op->format->width - (15 - (exponent ? exponent : 1));
        row.multipliers[g] = (bytes[g] & 7) + (exponent ? 8 : 0);
    }
    return true;
}

static bool load_block_scales(execution *run, const mm *op, uint32_t n, grouped_row row) {
    uint8_t bytes[MAX_BLOCKS * MAX_GROUPS_PER_BLOCK];
    if (!op->block_scales.rows)
        return true;
    sparse_memory_read(run->slice->dram, region_row(op->block_scales, n), bytes,
                       op->block_scales.count);
    if (op->format_number == OTPU_INT8)
        set_int8_scales(op, bytes, row);
    else if (op->format_number != OTPU_NVFP4)
        set_4bit_scales(op, bytes, row);
    else if (!set_nvfp4_scales(op, bytes, row))
        return refuse_illegal(run, "an nvfp4 scale must not be negative, as in weight row %u", n);
    return true;
}

// Fills M rows of N accumulators, and each weight row's Sw.
static bool multiply(execution *run, const mm *op, int64_t *accumulators, uint32_t *row_scales) {
    operands rows;
    prepare_operands(run, op, &rows);
    for (uint32_t j = 0; j < op->m; j++)
        load_activations(run, op, j, &rows);
    for (uint32_t n = 0; n < op->n; n++) {
        load_weights(run, op, n, &rows);
        if (!load_block_scales(run, op, n, rows.weights))
            return false;
        row_scales[n] = FP32_ONE;
        if (op->row_scales.rows)
            sparse_memory_read(run->slice->dram, region_row(op->row_scales, n), &row_scales[n],
                               sizeof *row_scales);
        for (size_t j = 0; j < op->m; j++)
            accumulators[j * op->n + n] = rows.kernels->accumulate(
                &rows.weights, &rows.activations[j], rows.groups, rows.group_size);
    }
    return true;
}

static void finish_row(const execution *run, const mm *op, uint32_t j, const int64_t *accumulators,
                       const uint32_t *row_scales, uint32_t *y) {
    const kernel_set *kernels = run->kernels;
    const uint32_t *tmem = run->slice->tmem, *old = tmem + region_row(op->out, j);
    uint32_t scale = fp32_mul(run->slice->scales[act_record(run->config, j, op->first_block)].scale,
                              fp32_power_of_two(-op->format->width));
    for (uint32_t n = 0; n < op->n; n++)
        y[n] = fp32_from_integer(accumulators[n]);
    kernels->map(OTPU_VOP_MUL, y, each_of(y), each_of(row_scales), op->n);
    if (has_flag(run, OTPU_MM_ASCALE)) {
        kernels->update(y, old, all_of(tmem + op->old_scales.address + j), scale, each_of(y),
                        op->n);
        return;
    }
    kernels->map(OTPU_VOP_MUL, y, each_of(y), all_of(&scale), op->n);
    if (has_flag(run, OTPU_MM_ACC))
        kernels->map(OTPU_VOP_ADD, y, each_of(old), each_of(y), op->n);
}

bool execute_mm(execution *run) {
    mm op;
    if (!mm_decode(run, &op))
        return false;
    size_t n = op.n;
    int64_t *accumulators = take_scratch(run, op.m * n, sizeof *accumulators);
    uint32_t *results = take_scratch(run, op.m * n, sizeof *results);
    uint32_t *row_scales = take_scratch(run, n, sizeof *row_scales);
    if (!multiply(run, &op, accumulators, row_scales))
        return false;

    for (uint32_t j = 0; j < op.m; j++) {
        effects_add_write(run->record, OTPU_SPACE_ACC, sizeof *accumulators,
                          effects_address(j, (uint32_t)region_row(op.out, j)), accumulators + j * n,
                          op.n);
        finish_row(run, &op, j, accumulators + j * n, row_scales, results + j * n);
    }
    for (uint32_t j = 0; j < op.m; j++)
        store_tmem(run, region_row(op.out, j), results + j * n, n);
    for (uint32_t j = 0; j < op.maxima.count; j++) {
        uint32_t largest = run->kernels->max(results + j * n, n);
        store_tmem(run, op.maxima.address + j, &largest, 1);
    }
    return true;
}
