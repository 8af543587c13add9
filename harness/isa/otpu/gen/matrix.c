// MM.
#include <stdlib.h>
#include <string.h>

#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum { FORMAT_SHIFT = 4 };

typedef struct {
    uint32_t flags, format;
    uint32_t columns, rows, first_block, blocks, first_scale; // N, M, ab, KB, k0
} mm_shape;

static uint32_t random_flags(builder *self) {
    uint32_t format = between(self, OTPU_INT8, OTPU_NVFP4), flags = format << FORMAT_SHIFT;
    flags |= chance(self, 20) ? OTPU_MM_UNIT : 0;
    flags |= chance(self, 40) ? OTPU_MM_ACC : 0;
    flags |= chance(self, 40) ? OTPU_MM_RMAX : 0;
    flags |= chance(self, 10) ? OTPU_MM_ASCALE | OTPU_MM_UNIT | OTPU_MM_ACC : 0;
    flags |= format != OTPU_NVFP4 && chance(self, 25) ? OTPU_MM_RSC : 0;
    if (format != OTPU_INT8 && self->plan->config.has_pair && chance(self, 30))
        flags |= OTPU_MM_PAIR;
    return flags;
}

// Uses part of a tile that is already in ACT RAM, if there is one.
static bool choose_from_tile(builder *self, mm_shape *mm) {
    act_tile tile = self->now.tiles[between(self, 0, between(self, 0, ACT_TILES - 1))];
    if (!tile.rows || mm->flags & OTPU_MM_PAIR || tile.first > UINT8_MAX)
        return false;
    mm->rows = (uint32_t)smaller(mm->rows, tile.rows);
    mm->blocks = (uint32_t)smaller(chance(self, 60) ? tile.blocks : between(self, 1, tile.blocks),
                                   UINT8_MAX);
    mm->first_block =
        (uint32_t)smaller(tile.first + between(self, 0, tile.blocks - mm->blocks), UINT8_MAX);
    return true;
}

static mm_shape choose_shape(builder *self) {
    mm_shape mm = {.flags = aimed_flags(self, OTPU_MM, random_flags(self))};
    mm.format = mm.flags >> FORMAT_SHIFT & 3;
    uint32_t rows_per_output = mm.flags & OTPU_MM_PAIR ? 2 : 1;
    mm.first_scale =
        (chance(self, 50) ? 0 : between(self, 0, chance(self, 95) ? 4 : 127)) * rows_per_output;
    mm.columns = gen_size(self, MM_COLUMNS, 10);
    mm.rows = gen_size(self, MM_ROWS, chance(self, 25) ? self->plan->config.act_rows : 4);
    if (mm.flags & (OTPU_MM_PAIR | OTPU_MM_RMAX | OTPU_MM_ASCALE))
        mm.rows = (uint32_t)smaller(mm.rows, smaller(self->plan->config.mxu_columns, UINT8_MAX) /
                                                 rows_per_output);
    if (!require(self, mm.rows > 0) ||
        (!aim_in(self, BINS_SHAPE) && chance(self, 75) && choose_from_tile(self, &mm)))
        return mm;
    mm.blocks = gen_size(self, MM_BLOCKS, 3);
    mm.first_block = gen_first_block(self, mm.blocks);
    if (mm.blocks > 8) {
        mm.rows = 1;
        mm.columns = (uint32_t)smaller(mm.columns, 2);
    }
    act_tile tile = {mm.rows * rows_per_output, mm.first_block, mm.blocks};
    if (mm.flags & OTPU_MM_PAIR)
        gen_quantize_pairs(self, tile);
    else if (mm.blocks > 1 || chance(self, 80)) // One block has one scale whatever wrote it.
        gen_quantize_tile(self, tile);
    return mm;
}

// Offsets are mostly small, and sometimes around W, where a group drops out of the sum.
static uint8_t weight_offset(builder *self) {
    return (uint8_t)between(self, 0, chance(self, 75) ? 2 : chance(self, 85) ? 18 : 255);
}

static void fill_scale_row(builder *self, uint32_t format, uint8_t *row, uint32_t size) {
    uint32_t scale = gen_value(self->plan->random, VALUES_ORDINARY) - (9U << 23);
    if (chance(self, 8))
        scale = gen_value(self->plan->random, between(self, 0, VALUES_ODD_NAN));
    memcpy(row, &scale, sizeof scale);
    for (uint32_t i = sizeof scale; i < size; i++) {
        if (format == OTPU_NVFP4)
            row[i] = (uint8_t)between(self, chance(self, 60) ? 96 : 0, 127);
        else
            row[i] =
                format == OTPU_INT8 || i % 4 == 0 ? weight_offset(self) : (uint8_t)any_word(self);
    }
}

static void place_scales(builder *self, const mm_shape *mm, draft *next) {
    static const uint32_t alignments[] = {4, 8, 8, 16}, block_bytes[] = {1, 4, 4, 8};
    bool is_plain = mm->flags & OTPU_MM_RSC;
    uint32_t alignment = is_plain ? 4 : alignments[mm->format];
    uint32_t row_bytes =
        alignment + (is_plain ? 0 : (mm->first_scale + mm->blocks) * block_bytes[mm->format]);
    bool is_shared = mm->first_scale > 8 || chance(self, 5);
    next->w7 =
        is_shared ? 0 : (uint32_t)round_up(row_bytes, alignment) + alignment * between(self, 0, 1);
    uint64_t size = extent(mm->columns, next->w7, row_bytes);
    // What other instructions stored may have a sign bit, on which nvfp4 faults.
    if (mm->format != OTPU_NVFP4 && chance(self, 15)) {
        next->b = gen_place(self, (placement){IN_DRAM, .size = size, .alignment = alignment});
        return;
    }
    uint8_t *rows = allocate_zeroed(size, 1);
    for (uint32_t n = 0; n < (is_shared ? 1 : mm->columns); n++)
        fill_scale_row(self, mm->format, rows + (size_t)n * next->w7, row_bytes);
    next->b = gen_operand(self, gen_constant(self, rows, size, alignment));
    free(rows);
}

static void place_weights(builder *self, mm_shape *mm, draft *next) {
    uint32_t block = self->plan->config.block_size;
    uint32_t row_bytes =
        (uint32_t)round_up(mm->blocks * block / (mm->format == OTPU_INT8 ? 1 : 2), block);
    if (gen_goes_large(self)) {
        mm->columns = 2;
        next->w5 =
            gen_place_far_rows(self, (placement){.size = row_bytes, .alignment = block}, &next->a);
        return;
    }
    next->w5 = chance(self, 15) ? block * between(self, 0, 1)
                                : row_bytes + (chance(self, 25) ? block << between(self, 0, 4) : 0);
    zone part = chance(self, 60) ? ZONE_RAW : ZONE_ANY;
    next->a = gen_place(self, (placement){IN_DRAM, part, extent(mm->columns, next->w5, row_bytes),
                                          .alignment = block, .may_move = true});
}

static void emit_mm(builder *self, const mm_shape *mm, draft next) {
    bool may_overlap = mm->rows == 1 || self->plan->job->known_divergences;
    uint32_t stride = may_overlap && chance(self, 15) ? between(self, 0, mm->columns)
                                                      : gen_stride(self, mm->columns);
    placement output = {.size = extent(mm->rows, stride, mm->columns), .may_move = true};
    if (mm->flags & OTPU_MM_RMAX)
        output.size = larger(output.size, (uint64_t)mm->rows * stride + mm->rows);
    next.c = mm->flags & OTPU_MM_ACC ? gen_place_source(self, output) : gen_place(self, output);
    if (mm->flags & OTPU_MM_ASCALE)
        next.b = gen_place_source(self, (placement){.size = mm->rows});
    require(self, stride <= UINT16_MAX);
    next.opcode = OTPU_MM;
    next.flags = mm->flags;
    next.w4 = halves(mm->columns, mm->blocks | mm->first_scale << 8);
    next.w6 = halves(stride, mm->rows | mm->first_block << 8);
    gen_emit(self, next);
}

void snippet_mm(builder *self) {
    mm_shape mm = choose_shape(self);
    if (self->now.has_failed)
        return;
    draft next = {0};
    place_weights(self, &mm, &next);
    if (!(mm.flags & OTPU_MM_UNIT))
        place_scales(self, &mm, &next);
    emit_mm(self, &mm, next);
}

// Every product is extreme and has the same sign, so the accumulator gets as wide as it can.
void snippet_wide_mm(builder *self) {
    const otpu_sizes *config = &self->plan->config;
    uint64_t fitting = self->plan->layout.tmem.clean.size / config->block_size;
    uint32_t most = (uint32_t)smaller(smaller(config->act_blocks, UINT8_MAX), fitting);
    if (!require(self, most > 0))
        return;
    mm_shape mm = {OTPU_MM_UNIT, .columns = 2, .rows = 1};
    mm.blocks = chance(self, 50) ? most : between(self, 1, most);
    uint32_t width = mm.blocks * config->block_size;
    operand row = gen_place(self, (placement){.zone = ZONE_CLEAN, .size = width});
    gen_fill(self, row.at, gen_value(self->plan->random, VALUES_ORDINARY));
    gen_emit(self, (draft){OTPU_QACT, .a = row, .b = literal(halves(1, mm.blocks))});
    gen_note_tile(self, (act_tile){.rows = 1, .blocks = mm.blocks});

    uint8_t *weights = allocate_zeroed(2, width);
    memset(weights, 0x80, width);
    memset(weights + width, 0x7f, width);
    uint64_t address = gen_constant(self, weights, 2 * (uint64_t)width, config->block_size);
    free(weights);
    emit_mm(self, &mm, (draft){.a = gen_operand(self, address), .w5 = width});
}
