#include "sim/otpu/mm.h"

#include "sim/otpu/fp32.h"

enum { MAX_BLOCKS = 255, MAX_GROUPS_PER_BLOCK = 8, QUARTERS = 4 };

static void *take_zeroed(execution *run, size_t count, size_t size) {
    return memset(take_scratch(run, count, size), 0, count * size);
}

static mm_activations make_activations(execution *run, const mm *op) {
    size_t batches = (op->blocks * op->format->groups + MM_GROUP_BATCH - 1) / MM_GROUP_BATCH;
    size_t groups = batches * MM_GROUP_BATCH, size = run->config->block_size / op->format->groups;
    int8_t *elements = take_zeroed(run, op->m * groups, size);
    int32_t *shifts = take_zeroed(run, op->m * groups, sizeof *shifts);
    activation_row *rows = take_scratch(run, op->m, sizeof *rows);
    for (size_t j = 0; j < op->m; j++)
        rows[j] = (activation_row){elements + j * groups * size, shifts + j * groups};
    return (mm_activations){groups, size, rows, op->m, op->format->nibbles != NULL, false};
}

// With the scales of UNIT and RSC: dw = 0, m = 1.
static weight_row make_weights(execution *run, const mm *op, size_t groups) {
    int32_t *numbers = take_scratch(run, 2 * groups, sizeof *numbers);
    weight_row row = {NULL, numbers, numbers + groups};
    for (size_t g = 0; g < groups; g++) {
        row.shifts[g] = op->format->width;
        row.multipliers[g] = 1;
    }
    return row;
}

static void load_activations(const execution *run, const mm *op, uint32_t j, activation_row row) {
    size_t block_size = run->config->block_size, groups = op->format->groups;
    for (uint32_t k = 0; k < op->blocks; k++) {
        size_t record = act_record(run->config, mm_act_row(op, j, k), op->first_block + k);
        memcpy(row.elements + k * block_size, run->slice->act + record * block_size, block_size);
        for (size_t g = 0; g < groups; g++)
            row.shifts[k * groups + g] = -run->slice->scales[record].offsets[g * QUARTERS / groups];
    }
}

// `count` bytes of DRAM, in place if `readable` bytes are left in the page, else put in `room`.
static const void *view_dram(const execution *run, uint64_t address, size_t count, size_t readable,
                             void *room) {
    if (address % SPARSE_PAGE_BYTES + readable <= SPARSE_PAGE_BYTES)
        return sparse_memory_view(run->slice->dram, address);
    sparse_memory_read(run->slice->dram, address, room, count);
    return room;
}

// Weight row n as `length` elements; those past its end meet zero activations, so may be anything.
// `room` holds twice as many.
static const int8_t *load_weights(const execution *run, const mm *op, uint32_t n, size_t length,
                                  int8_t *room) {
    uint64_t address = region_row(op->weights, n), count = op->weights.count;
    if (!op->format->nibbles)
        return view_dram(run, address, count, length, room);
    const uint8_t *packed = view_dram(run, address, count, count, room + length);
    run->kernels->unpack(room, packed, op->format->nibbles, count);
    return room;
}

static void set_int8_scales(const mm *op, const uint8_t *bytes, weight_row row) {
    for (size_t k = 0, blocks = op->blocks; k < blocks; k++) {
        int32_t shift = op->format->width - bytes[k];
        for (size_t g = 0; g < QUARTERS; g++)
            row.shifts[k * QUARTERS + g] = shift;
    }
}

static void set_4bit_scales(const mm *op, const uint8_t *bytes, weight_row row) {
    for (size_t k = 0, blocks = op->blocks; k < blocks; k++) {
        uint32_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        int32_t shift = op->format->width - (int32_t)(word & 0xff);
#pragma GCC unroll 4
        for (size_t g = 0; g < QUARTERS; g++) {
            row.shifts[k * QUARTERS + g] = shift;
            row.multipliers[k * QUARTERS + g] = (int32_t)(word >> (8 + 6 * g) & 63);
        }
    }
}

// False if a scale has its sign bit set.
static bool set_nvfp4_scales(const mm *op, const uint8_t *bytes, weight_row row) {
    for (size_t g = 0; g < op->block_scales.count; g++) {
        if (bytes[g] & 0x80)
            return false;
        int32_t exponent = bytes[g] >> 3;
        row.shifts[g] = op->format->width - (15 - (exponent ? exponent : 1));
        row.multipliers[g] = (bytes[g] & 7) + (exponent ? 8 : 0);
    }
    return true;
}

static bool load_block_scales(execution *run, const mm *op, uint32_t n, weight_row row) {
    uint8_t room[MAX_BLOCKS * MAX_GROUPS_PER_BLOCK];
    if (!op->block_scales.rows)
        return true;
    size_t count = op->block_scales.count;
    const uint8_t *bytes = view_dram(run, region_row(op->block_scales, n), count, count, room);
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
    mm_activations activations = make_activations(run, op);
    for (uint32_t j = 0; j < op->m; j++)
        load_activations(run, op, j, activations.rows[j]);
    run->kernels->arrange(&activations);

    weight_row weights = make_weights(run, op, activations.groups);
    size_t length = activations.groups * activations.group_size;
    int8_t *room = take_zeroed(run, 2, length);
    for (uint32_t n = 0; n < op->n; n++) {
        if (!load_block_scales(run, op, n, weights))
            return false;
        row_scales[n] = FP32_ONE;
        if (op->row_scales.rows)
            sparse_memory_read(run->slice->dram, region_row(op->row_scales, n), &row_scales[n],
                               sizeof *row_scales);
        weights.elements = load_weights(run, op, n, length, room);
        run->kernels->accumulate(&activations, &weights, accumulators + n, op->n);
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
