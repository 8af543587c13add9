// QACT and QST, and the quantizer that they share.
#include "sim/otpu/execute.h"
#include "sim/otpu/fp32.h"

#define FP32_127 0x42fe0000U
#define FP32_ONE_127TH 0x3c010204U

enum { MAX_OFFSET = 31, QUARTERS = 4, SCALE_BYTES = sizeof(uint32_t) };

typedef struct {
    uint32_t length, group_size;
    bool is_row_only; // ROW: every offset is 0.
    uint32_t scale;
    int8_t *elements;
    uint8_t *offsets;
} quantized_row;

static quantized_row make_row(execution *run, uint32_t length, uint32_t group_size,
                              bool is_row_only) {
    quantized_row row = {.length = length, .group_size = group_size, .is_row_only = is_row_only};
    row.elements = take_scratch(run, length, 1);
    row.offsets = take_scratch(run, length / group_size, 1);
    return row;
}

static int group_offset(uint32_t row_max, uint32_t group_max) {
    if (!group_max)
        return 0;
    int offset = fp32_exponent(row_max) - fp32_exponent(group_max) -
                 ((group_max & FP32_FRACTION) > (row_max & FP32_FRACTION));
    return offset < MAX_OFFSET ? offset : MAX_OFFSET;
}

// A maximum of 0 needs no case of its own: recip(0) is +0.
static void quantize_row(const kernel_set *kernels, quantized_row *row, const uint32_t *x) {
    uint32_t row_max = kernels->max_abs(x, row->length), size = row->group_size;
    uint32_t inverse = fp32_mul(FP32_127, fp32_recip(row_max));
    row->scale = fp32_mul(row_max, FP32_ONE_127TH);
    for (uint32_t g = 0, at = 0; at < row->length; g++, at += size) {
        int offset = row->is_row_only ? 0 : group_offset(row_max, kernels->max_abs(x + at, size));
        row->offsets[g] = (uint8_t)offset;
        kernels->quantize(row->elements + at, x + at, fp32_mul(inverse, fp32_power_of_two(offset)),
                          size);
    }
}

static bool check_qact_fields(execution *run, uint32_t rows, uint32_t end_block) {
    const otpu_config *config = run->config;
    if (rows > config->act_rows)
        return refuse_illegal(run, "QACT's %u rows exceed ACT_ROWS, %u", rows, config->act_rows);
    if (has_flag(run, OTPU_QACT_DUP) && 2 * rows > config->mxu_columns)
        return refuse_illegal(run, "QACT's %u rows, doubled by DUP, exceed MCOLS, %u", rows,
                              config->mxu_columns);
    if (end_block > config->act_blocks)
        return refuse_illegal(run, "QACT's ab + KB, %u, exceeds ACT_BLOCKS, %u", end_block,
                              config->act_blocks);
    return true;
}

// Returns the row itself, or `scaled` filled with its products.
static const uint32_t *apply_scales(const execution *run, const uint32_t *x, uint32_t r,
                                    uint32_t length, uint32_t *scaled) {
    const uint32_t *tmem = run->slice->tmem;
    if (has_flag(run, OTPU_QACT_RSCALE)) {
        run->kernels->map(OTPU_VOP_MUL, scaled, each_of(x), all_of(tmem + run->words[5] + r),
                          length);
        x = scaled;
    }
    if (has_flag(run, OTPU_QACT_CSCALE)) {
        run->kernels->map(OTPU_VOP_MUL, scaled, each_of(x), each_of(tmem + run->words[4]), length);
        x = scaled;
    }
    return x;
}

bool execute_qact(execution *run) {
    uint32_t rows = field_of(run, OTPU_QACT_ROWS), first_block = field_of(run, OTPU_QACT_AB);
    uint32_t blocks = field_of(run, OTPU_QACT_KB), length = blocks * run->config->block_size;
    if (!check_qact_fields(run, rows, first_block + blocks))
        return false;
    if (!rows || !blocks)
        return true;
    effects_region source = tmem_rows(load_sum(run, OTPU_RA, 1), rows, length, run->words[3]);
    uint32_t row_scales = has_flag(run, OTPU_QACT_RSCALE) ? rows : 0;
    uint32_t column_scales = has_flag(run, OTPU_QACT_CSCALE) ? length : 0;
    if (!check_read(run, source, "QACT's source") ||
        !check_read(run, tmem_span(run->words[5], row_scales), "QACT's row scales") ||
        !check_read(run, tmem_span(run->words[4], column_scales), "QACT's column scales") ||
        !check_work(run, (uint64_t)rows * length, OTPU_ELEMENT_LIMIT, "elements"))
        return false;

    quantized_row row =
        make_row(run, length, run->config->block_size / QUARTERS, has_flag(run, OTPU_QACT_ROW));
    uint32_t *scaled = take_scratch(run, length, sizeof *scaled);
    otpu_scale *scales = take_scratch(run, blocks, sizeof *scales);
    for (uint32_t r = 0; r < rows; r++) {
        const uint32_t *x = run->slice->tmem + region_row(source, r);
        quantize_row(run->kernels, &row, apply_scales(run, x, r, length, scaled));
        for (size_t k = 0; k < blocks; k++) {
            scales[k].scale = row.scale;
            memcpy(scales[k].offsets, row.offsets + k * QUARTERS, QUARTERS);
        }
        store_act(run, r, first_block, blocks, row.elements, scales);
        if (has_flag(run, OTPU_QACT_DUP))
            store_act(run, r + rows, first_block, blocks, row.elements, scales);
    }
    return true;
}

typedef struct {
    effects_region source, scales;
    effects_region data; // Each row from its first stored byte to its last.
    uint32_t stored, element_stride, offset_count;
} qst;

static qst decode_qst(execution *run, uint32_t rows, uint32_t blocks) {
    uint32_t length = blocks * run->config->block_size;
    qst op = {.stored = has_flag(run, OTPU_QST_HALF) ? length / 2 : length,
              .element_stride = run->words[7],
              .offset_count = has_flag(run, OTPU_QST_ROW) ? 0 : blocks};
    uint32_t scale_row_bytes = SCALE_BYTES + (op.offset_count + 3) / 4 * 4;
    op.source = tmem_rows(load_sum(run, OTPU_RA, 1), rows, length, run->words[5]);
    op.data = dram_rows(load_sum(run, OTPU_RB, 2), rows,
                        (uint64_t)(op.stored - 1) * op.element_stride + 1, run->words[6]);
    op.scales = dram_rows(load_sum(run, OTPU_RC, 3), rows, scale_row_bytes, scale_row_bytes);
    return op;
}

static bool data_meets_scales(const qst *op) {
    uint64_t first = op->scales.address, end = region_end(op->scales), step = op->element_stride;
    for (uint32_t r = 0; r < op->data.rows; r++) {
        uint64_t start = region_row(op->data, r);
        uint64_t below = start < first && step ? (first - start + step - 1) / step : 0;
        uint64_t next = start + below * step;
        if (below < op->stored && first <= next && next < end)
            return true;
    }
    return false;
}

static void store_qst_row(execution *run, const qst *op, uint32_t r, const quantized_row *row) {
    static const uint8_t padding[3];
    uint64_t data = region_row(op->data, r), scale = region_row(op->scales, r);
    if (op->element_stride == 1)
        store_dram(run, data, row->elements, op->stored);
    else
        for (uint64_t i = 0; i < op->stored; i++)
            store_dram(run, data + i * op->element_stride, row->elements + i, 1);
    store_dram(run, scale, &row->scale, SCALE_BYTES);
    store_dram(run, scale + SCALE_BYTES, row->offsets, op->offset_count);
    store_dram(run, scale + SCALE_BYTES + op->offset_count, padding, -op->offset_count % 4);
}

bool execute_qst(execution *run) {
    uint32_t rows = field_of(run, OTPU_QST_ROWS), blocks = field_of(run, OTPU_QST_KB);
    if (has_flag(run, OTPU_QST_HALF) && !has_flag(run, OTPU_QST_ROW))
        return refuse_illegal(run, "QST's HALF needs ROW");
    if (!rows || !blocks)
        return true;
    qst op = decode_qst(run, rows, blocks);
    if (!check_multiple(run, op.scales.address, SCALE_BYTES, "QST's scale address") ||
        !check_read(run, op.source, "QST's source") || !check_range(run, op.data, "QST's data") ||
        !check_range(run, op.scales, "QST's scales"))
        return false;
    if (data_meets_scales(&op))
        return refuse_illegal(run, "QST's data bytes must not meet its scale bytes");
    if (!check_work(run, rows * op.source.count, OTPU_ELEMENT_LIMIT, "elements"))
        return false;

    quantized_row row = make_row(run, (uint32_t)op.source.count, run->config->block_size,
                                 has_flag(run, OTPU_QST_ROW));
    for (uint32_t r = 0; r < rows; r++) {
        quantize_row(run->kernels, &row, run->slice->tmem + region_row(op.source, r));
        store_qst_row(run, &op, r, &row);
    }
    return true;
}
