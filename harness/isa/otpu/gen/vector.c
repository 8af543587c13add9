// VOP.
#include "harness/isa/otpu/gen/vector.h"
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

void gen_emit_vop(builder *self, const vop_draft *vop) {
    require(self, (vop->rows | vop->columns | vop->target_stride | vop->a_stride | vop->b_stride) <=
                      UINT16_MAX);
    gen_emit(self, (draft){OTPU_VOP, vop->flags, vop->imm.reg, vop->target, vop->a, vop->b,
                           .w4 = halves(vop->rows, vop->columns),
                           .w5 = halves(vop->target_stride, vop->a_stride),
                           .w6 = halves(vop->b_stride, vop->function | vop->b_mode << 8),
                           .w7 = vop->imm.offset});
}

void gen_fill(builder *self, span tmem, uint32_t value) {
    vop_draft fill = {OTPU_VOP_FILL, OTPU_B_IMMEDIATE, .rows = 1, .columns = (uint32_t)tmem.size};
    fill.target = gen_operand(self, tmem.first);
    fill.imm = gen_operand(self, value);
    gen_emit_vop(self, &fill);
}

static bool passes_bits_through(uint32_t function) {
    return function == OTPU_VOP_MAX || function == OTPU_VOP_MIN || function == OTPU_VOP_COPY ||
           function == OTPU_VOP_ABS || function == OTPU_VOP_FILL || function == OTPU_VOP_RMAX ||
           function == OTPU_VOP_ARGMAX;
}

static uint32_t choose_function(builder *self) {
    const lockstep_bin *vop = aim_in(self, BINS_VOP), *shape = aim_in(self, BINS_SHAPE);
    if (vop)
        return vop->at[0];
    if (shape && shape->at[0] == REDUCTION_COLUMNS)
        return between(self, OTPU_VOP_RSUM, OTPU_VOP_ARGMAX);
    if (chance(self, 15))
        return between(self, OTPU_VOP_ADD, OTPU_VOP_MUL);
    uint32_t function = between(self, OTPU_VOP_ADD, OTPU_VOP_ARGMAX - 2);
    return function < OTPU_VOP_OUTER ? function : function + 2;
}

// A source may repeat a row, or have rows that overlap.
static uint32_t source_stride(builder *self, uint32_t width) {
    return chance(self, 10) ? between(self, 0, width) : gen_stride(self, width);
}

static operand place_vop_source(builder *self, bool is_read, uint64_t size) {
    placement wanted = {.zone = gen_source_zone(self), .size = size};
    if (is_read)
        return gen_place_source(self, wanted);
    return gen_operand(self, self->plan->layout.tmem.clean.first);
}

// Returns whether the immediate is clean.
static bool choose_immediate(builder *self, vop_draft *vop) {
    static const uint32_t first_columns[] = {0, 0, 1000, 0xfffffff0, 0x7ffffff8, 1 << 24, 1 << 25};
    if (vop->function == OTPU_VOP_ARGMAX) {
        uint32_t first = first_columns[between(self, 0, COUNT_OF(first_columns) - 1)];
        vop->imm = gen_operand(self, chance(self, 15) ? any_word(self) : first);
        return true;
    }
    bool is_clean = chance(self, 92);
    value_distribution distribution = is_clean ? gen_distribution(self) : VALUES_ODD_NAN;
    vop->imm = gen_operand(self, gen_value(self->plan->random, distribution));
    if (!is_clean && chance(self, 50))
        vop->imm.reg = gen_any_register(self);
    return is_clean;
}

// In place, or for one row a little before it: each word is read before it is written.
static bool write_over(builder *self, vop_draft *vop, uint32_t width, bool is_clean) {
    bool is_over_b = vop->b_mode == OTPU_B_FULL && vop->b.at.size && chance(self, 40);
    span source = is_over_b ? vop->b.at : vop->a.at, other = is_over_b ? vop->a.at : vop->b.at;
    uint32_t stride = is_over_b ? vop->b_stride : vop->a_stride;
    uint32_t shift =
        vop->rows == 1 && width == vop->columns && chance(self, 20) ? between(self, 1, 9) : 0;
    if (!source.size || source.first < self->plan->layout.tmem.clean.first + shift ||
        stride < vop->columns || vop->columns < width)
        return false;
    span target = {source.first - shift, source.size + shift};
    if (spans_meet(target, other) || !(is_clean || gen_is_raw(self, target)))
        return false;
    vop->target = gen_operand(self, target.first);
    vop->target_stride = stride;
    return true;
}

static void place_target(builder *self, vop_draft *vop, bool is_clean) {
    bool is_pair = vop->function == OTPU_VOP_ARGMAX;
    uint32_t width = is_pair ? 2 : vop->function >= OTPU_VOP_RSUM ? 1 : vop->columns;
    if (chance(self, 25) && write_over(self, vop, width, is_clean))
        return;
    vop->target_stride =
        !is_pair && chance(self, 4) ? between(self, 0, width) : gen_stride(self, width);
    vop->target = gen_place(self, (placement){.zone = zone_for_result(is_clean),
                                              .size = extent(vop->rows, vop->target_stride, width),
                                              .apart = {vop->a.at, vop->b.at}});
}

void snippet_vop(builder *self) {
    const lockstep_bin *aim = aim_in(self, BINS_VOP);
    vop_draft vop = {.function = choose_function(self)};
    vop.b_mode = aim ? aim->at[1] : between(self, OTPU_B_FULL, OTPU_B_IMMEDIATE);
    if (self->plan->aim && self->plan->aim->form && bin_opcode(self->plan->aim) == OTPU_VOP) {
        vop.function = otpu_get(self->plan->aim->words, OTPU_VOP_FUNCTION);
        vop.b_mode = otpu_get(self->plan->aim->words, OTPU_VOP_BMODE);
    }
    require(self, vop.function != OTPU_VOP_OUTER);
    vop.rows = gen_size(self, VOP_ROWS, 3);
    vop.columns = vop.function < OTPU_VOP_RSUM
                      ? gen_size(self, VOP_COLUMNS, 20)
                      : gen_size(self, REDUCTION_COLUMNS, chance(self, 25) ? 140 : 24);

    bool reads_a = vop_reads_a(vop.function), reads_b = otpu_vop_uses_b(vop.function);
    bool is_immediate = vop.b_mode == OTPU_B_IMMEDIATE;
    uint32_t b_width = vop.b_mode == OTPU_B_ROW ? 1 : vop.columns;
    vop.a_stride = source_stride(self, vop.columns);
    vop.b_stride = source_stride(self, b_width);
    vop.a = place_vop_source(self, reads_a, extent(vop.rows, vop.a_stride, vop.columns));
    vop.b = place_vop_source(self, reads_b && !is_immediate,
                             vop.b_mode == OTPU_B_COLUMN ? b_width
                                                         : extent(vop.rows, vop.b_stride, b_width));
    bool has_clean_immediate = choose_immediate(self, &vop);

    bool is_a_clean = !reads_a || gen_is_clean(self, IN_TMEM, vop.a.at);
    bool is_b_clean =
        !reads_b || (is_immediate ? has_clean_immediate : gen_is_clean(self, IN_TMEM, vop.b.at));
    place_target(self, &vop, !passes_bits_through(vop.function) || (is_a_clean && is_b_clean));
    gen_emit_vop(self, &vop);
}

void snippet_outer(builder *self) {
    vop_draft vop = {OTPU_VOP_OUTER, OTPU_B_ROW,
                     .flags = aimed_flags(self, OTPU_VOP, between(self, 0, 2))};
    vop.rows = gen_size(self, VOP_ROWS, 3);
    vop.columns = gen_size(self, OUTER_COLUMNS, 24);
    vop.target_stride = gen_stride(self, vop.columns);
    vop.b_stride = between(self, 0, 3);
    vop.target = gen_place_source(
        self, (placement){.size = extent(vop.rows, vop.target_stride, vop.columns)});
    vop.b = gen_place_source(
        self, (placement){.size = extent(vop.rows, vop.b_stride, 1), .apart = {vop.target.at}});
    vop.a = gen_place_source(self, (placement){.size = vop.columns});
    vop.imm = gen_place_source(self, (placement){.size = vop.columns});
    gen_emit_vop(self, &vop);
}
