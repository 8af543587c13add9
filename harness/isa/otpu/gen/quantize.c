// QACT and QST.
#include <string.h>

#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"
#include "sim/effects.h"

void gen_note_tile(builder *self, act_tile tile) {
    act_tile *tiles = self->now.tiles;
    if (!tile.rows || !tile.blocks)
        return;
    memmove(tiles + 1, tiles, (ACT_TILES - 1) * sizeof *tiles);
    tiles[0] = tile;
    for (int i = 1; i < ACT_TILES; i++)
        if (effects_ranges_meet(tile.first, tile.blocks, tiles[i].first, tiles[i].blocks))
            tiles[i] = (act_tile){0};
}

// Low blocks, so that tiles meet, and the last ones.
uint32_t gen_first_block(builder *self, uint32_t blocks) {
    uint32_t last = (uint32_t)smaller(self->plan->config.act_blocks - blocks, UINT8_MAX);
    if (chance(self, 15))
        return last;
    return between(self, 0, chance(self, 20) ? last : (uint32_t)smaller(last, 5));
}

// A multiplication on the way in makes every NaN canonical.
static operand place_rows(builder *self, uint64_t size, bool is_scaled) {
    bool may_be_raw = is_scaled || self->plan->job->known_divergences;
    zone part = may_be_raw ? gen_source_zone(self) : ZONE_CLEAN;
    return gen_place_source(self, (placement){.zone = part, .size = size, .may_move = true});
}

static uint32_t place_scales(builder *self, uint32_t count) {
    return (uint32_t)gen_place_source(self, (placement){.zone = ZONE_CLEAN, .size = count})
        .at.first;
}

static operand tile_word(act_tile tile) {
    return literal(halves(tile.rows | tile.first << 8, tile.blocks));
}

static void emit_qact(builder *self, uint32_t flags, act_tile tile) {
    uint32_t width = tile.blocks * self->plan->config.block_size;
    uint32_t stride = chance(self, 30) ? between(self, 0, 9) : gen_stride(self, width);
    draft qact = {OTPU_QACT, flags, .b = tile_word(tile), .c = literal(stride)};
    qact.a = place_rows(self, extent(tile.rows, stride, width),
                        flags & (OTPU_QACT_CSCALE | OTPU_QACT_RSCALE));
    if (flags & OTPU_QACT_CSCALE)
        qact.w4 = place_scales(self, width);
    if (flags & OTPU_QACT_RSCALE)
        qact.w5 = place_scales(self, tile.rows);
    gen_emit(self, qact);
    tile.rows *= flags & OTPU_QACT_DUP ? 2 : 1;
    gen_note_tile(self, tile);
}

static uint32_t random_flags(builder *self) {
    return chance(self, 45) ? 0 : between(self, 0, OTPU_QACT_DUP - 1);
}

void gen_quantize_tile(builder *self, act_tile tile) {
    emit_qact(self, random_flags(self), tile);
}

// DUP gives the halves one scale. So do rows that overlap in their largest word, and these differ.
void gen_quantize_pairs(builder *self, act_tile tile) {
    if (chance(self, 40)) {
        tile.rows /= 2;
        emit_qact(self, random_flags(self) | OTPU_QACT_DUP, tile);
        return;
    }
    uint32_t width = tile.blocks * self->plan->config.block_size;
    uint32_t stride = (uint32_t)smaller(between(self, 1, 9), (width - 1) / (tile.rows - 1));
    operand rows =
        gen_place(self, (placement){.zone = ZONE_CLEAN, .size = extent(tile.rows, stride, width)});
    span values = gen_distribution_span(self, VALUES_ORDINARY, rows.at.size);
    require(self, values.size == 4 * rows.at.size);
    gen_load(self, values, rows.at.first);
    gen_fill(self, (span){rows.at.first + width - 1, 1}, fp32_bits((float)between(self, 8, 40)));
    gen_emit(self, (draft){OTPU_QACT, .a = rows, .b = tile_word(tile), .c = literal(stride)});
    gen_note_tile(self, tile);
}

void snippet_qact(builder *self) {
    uint32_t flags = random_flags(self);
    flags = aimed_flags(self, OTPU_QACT, flags | (chance(self, 25) ? OTPU_QACT_DUP : 0));
    act_tile tile = {.rows = gen_size(self, QACT_ROWS, 4)};
    tile.blocks = gen_size(self, QACT_BLOCKS, 3);
    tile.first = gen_first_block(self, tile.blocks);
    if (flags & OTPU_QACT_DUP)
        tile.rows = (uint32_t)smaller(tile.rows, self->plan->config.mxu_columns / 2);
    // The largest count of blocks is slow enough in one row.
    if (tile.blocks > 8)
        tile.rows = (uint32_t)smaller(tile.rows, 1);
    require(self, tile.rows || !self->plan->job->scope.no_zero_counts);
    emit_qact(self, flags, tile);
}

void snippet_qst(builder *self) {
    static const uint32_t flag_choices[] = {0, 0, OTPU_QST_ROW, OTPU_QST_ROW | OTPU_QST_HALF};
    draft qst = {OTPU_QST, .flags = aimed_flags(self, OTPU_QST, flag_choices[between(self, 0, 3)])};
    uint32_t rows = gen_size(self, QST_ROWS, 2), blocks = gen_size(self, QST_BLOCKS, 2);
    uint32_t width = blocks * self->plan->config.block_size;
    uint32_t stored = qst.flags & OTPU_QST_HALF ? width / 2 : width;
    qst.w4 = halves(rows, blocks);
    qst.w5 = gen_stride(self, width);
    qst.w7 = chance(self, 60) ? 1 : between(self, 0, 7);
    // Rows interleave, as in a transposed store, or follow each other.
    qst.w6 = qst.w7 != 1 || chance(self, 10) ? between(self, 0, 1) : gen_stride(self, stored);
    qst.a = place_rows(self, extent(rows, qst.w5, width), false);

    uint64_t scale_bytes = 4 + (qst.flags & OTPU_QST_ROW ? 0 : round_up(blocks, 4));
    uint64_t data_bytes = extent(rows, qst.w6, extent(stored, qst.w7, 1));
    placement scales = {IN_DRAM, ZONE_RAW, rows * scale_bytes, .alignment = 4};
    if (rows == 2 && gen_goes_large(self)) {
        uint64_t row_bytes = extent(stored, qst.w7, 1);
        qst.w6 = gen_place_far_rows(self, (placement){.size = row_bytes}, &qst.b);
        scales.apart[0] = (span){qst.b.at.first, row_bytes};
        scales.apart[1] = (span){qst.b.at.first + qst.w6, row_bytes};
    } else {
        qst.b = gen_place(self, (placement){IN_DRAM, ZONE_RAW, data_bytes, .may_move = true});
        scales.apart[0] = qst.b.at;
    }
    qst.c = gen_place(self, scales);
    gen_emit(self, qst);
}
