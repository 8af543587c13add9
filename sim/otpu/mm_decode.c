#include "sim/otpu/mm.h"

static const int8_t int4_values[16] = {0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
static const int8_t fp4_values[16] = {0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

static const weight_format formats[] = {
    [OTPU_INT8] = {4, 16, 4, 1, NULL},
    [OTPU_INT4] = {4, 11, 8, 4, int4_values},
    [OTPU_FP4] = {4, 11, 8, 4, fp4_values},
    [OTPU_NVFP4] = {8, 13, 16, 8, fp4_values},
};

static bool check_shape(execution *run, const mm *op) {
    const otpu_config *config = run->config;
    if (!op->n || !op->blocks || !op->m)
        return refuse_illegal(run, "MM's N, KB and M must not be 0");
    if (op->is_paired && 2 * op->m > config->mxu_columns)
        return refuse_illegal(run, "MM's M of %u, doubled by PAIR, exceeds MCOLS, %u", op->m,
                              config->mxu_columns);
    if (op->m > config->act_rows)
        return refuse_illegal(run, "MM's M of %u exceeds ACT_ROWS, %u", op->m, config->act_rows);
    if (op->first_block + op->blocks > config->act_blocks)
        return refuse_illegal(run, "MM's ab + KB, %u, exceeds ACT_BLOCKS, %u",
                              op->first_block + op->blocks, config->act_blocks);
    if (has_flag(run, OTPU_MM_RMAX | OTPU_MM_ASCALE) && op->m > config->mxu_columns)
        return refuse_illegal(run, "with RMAX or ASCALE, MM's M of %u must not exceed MCOLS, %u",
                              op->m, config->mxu_columns);
    return true;
}

static bool check_flags(execution *run, const mm *op) {
    if (op->is_paired && op->format_number == OTPU_INT8)
        return refuse_illegal(run, "MM's PAIR needs 4-bit weights");
    if (op->is_paired && field_of(run, OTPU_MM_K0) % 2)
        return refuse_illegal(run, "MM's PAIR needs an even k0");
    if (has_flag(run, OTPU_MM_RSC) && op->format_number == OTPU_NVFP4)
        return refuse_illegal(run, "MM's RSC does not go with nvfp4");
    if (has_flag(run, OTPU_MM_ASCALE) &&
        !(has_flag(run, OTPU_MM_UNIT) && has_flag(run, OTPU_MM_ACC)))
        return refuse_illegal(run, "MM's ASCALE needs UNIT and ACC");
    return true;
}

static bool decode_weights(execution *run, mm *op) {
    uint32_t block_size = run->config->block_size;
    uint32_t row_bytes = op->blocks * block_size / (op->format->nibbles ? 2 : 1);
    op->weights = dram_rows(load_sum(run, OTPU_RA, 1), op->n, row_bytes, run->words[5]);
    // DRAM is whole blocks, so an aligned row that fits also fits rounded up to D bytes.
    return check_multiple(run, op->weights.address, block_size, "MM's weight address") &&
           check_multiple(run, op->weights.stride, block_size, "MM's weight row stride") &&
           check_read(run, op->weights, "MM's weights");
}

static bool decode_scales(execution *run, mm *op) {
    if (has_flag(run, OTPU_MM_UNIT))
        return true;
    uint64_t address = load_sum(run, OTPU_RB, 2), stride = run->words[7];
    uint32_t alignment = sizeof(uint32_t);
    op->row_scales = dram_rows(address, op->n, sizeof(uint32_t), stride);
    if (!has_flag(run, OTPU_MM_RSC)) {
        uint64_t per_block = op->format->block_scale_bytes;
        uint64_t skipped = op->format->header_bytes + field_of(run, OTPU_MM_K0) * per_block;
        op->block_scales = dram_rows(address + skipped, op->n, op->blocks * per_block, stride);
        alignment = op->format->header_bytes;
    }
    return check_multiple(run, address, alignment, "MM's scale address") &&
           check_multiple(run, stride, alignment, "MM's scale row stride") &&
           check_read(run, op->row_scales, "MM's scales") &&
           check_read(run, op->block_scales, "MM's block offsets");
}

static bool decode_outputs(execution *run, mm *op) {
    op->out = tmem_rows(load_sum(run, OTPU_RC, 3), op->m, op->n, field_of(run, OTPU_MM_ORS));
    if (has_flag(run, OTPU_MM_ACC))
        effects_add_read(run->record, op->out);
    if (has_flag(run, OTPU_MM_ASCALE))
        op->old_scales = tmem_span(load_sum(run, OTPU_RB, 2), op->m);
    if (has_flag(run, OTPU_MM_RMAX))
        op->maxima = tmem_span(region_row(op->out, op->m), op->m);
    return check_range(run, op->out, "MM's output") &&
           check_read(run, op->old_scales, "MM's ASCALE factors") &&
           check_range(run, op->maxima, "MM's row maxima");
}

static bool check_one_scale_per_row(execution *run, const mm *op) {
    const otpu_scale *scales = run->slice->scales + op->first_block;
    for (uint32_t row = 0; row < (op->is_paired ? 2 * op->m : op->m); row++) {
        uint32_t wanted = scales[act_record(run->config, row % op->m, 0)].scale;
        for (uint32_t k = 0; k < op->blocks; k++)
            if (scales[act_record(run->config, row, k)].scale != wanted)
                return refuse_illegal(run,
                                      "MM needs one scale Sa for all blocks of a row: ACT row %u, "
                                      "block %u differs from row %u, block %u",
                                      row, op->first_block + k, row % op->m, op->first_block);
    }
    return true;
}

// Under PAIR the bytes come from alternate rows, but the scales of both are compared.
static void record_act_reads(execution *run, const mm *op) {
    uint32_t block_size = run->config->block_size, blocks = op->is_paired ? 1 : op->blocks;
    uint64_t next_row = effects_address(1, 0);
    for (uint32_t k = 0; k < op->blocks; k += blocks) {
        uint64_t first = effects_address(mm_act_row(op, 0, k), (op->first_block + k) * block_size);
        effects_add_read(run->record,
                         (effects_region){first, next_row, (uint64_t)blocks * block_size, op->m,
                                          OTPU_SPACE_ACT});
    }
    effects_add_read(run->record,
                     (effects_region){op->first_block, next_row, op->blocks,
                                      op->is_paired ? 2 * op->m : op->m, OTPU_SPACE_SCALE});
}

bool mm_decode(execution *run, mm *op) {
    *op = (mm){.n = field_of(run, OTPU_MM_N),
               .m = field_of(run, OTPU_MM_M),
               .blocks = field_of(run, OTPU_MM_KB),
               .first_block = field_of(run, OTPU_MM_AB),
               .format_number = field_of(run, OTPU_MM_FORMAT),
               .format = &formats[field_of(run, OTPU_MM_FORMAT)],
               .is_paired = has_flag(run, OTPU_MM_PAIR)};
    uint64_t products = (uint64_t)op->m * op->n * op->blocks * run->config->block_size;
    record_act_reads(run, op);
    return check_shape(run, op) && check_flags(run, op) && decode_weights(run, op) &&
           decode_scales(run, op) && decode_outputs(run, op) && check_one_scale_per_row(run, op) &&
           check_work(run, products, OTPU_PRODUCT_LIMIT, "products");
}
