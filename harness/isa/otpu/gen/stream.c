// DSTEP, and the subset of STREAM that hardware runs.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

enum { MOST_DESCRIPTOR_WORDS = 8, FEW_ROWS = 9 };
enum { OP_SUB = 1, OP_MUL = 2 };
enum { FROM_A = 8, FROM_X, FROM_K0, FROM_K1 };

typedef struct {
    uint32_t op, target, x, y;
} scalar_op;

// In the order of the coverage bins.
static const struct {
    uint32_t count;
    bool uses_a;
    scalar_op ops[3];
} scalar_programs[] = {
    {3, true, {{OP_MUL, 0, FROM_A, FROM_K0}, {OP_SUB, 1, FROM_X, 0}, {OP_MUL, 2, 1, FROM_K1}}},
    {2, true, {{OP_SUB, 1, FROM_X, FROM_A}, {OP_MUL, 2, 1, FROM_K1}}},
    {1, false, {{OP_MUL, 2, FROM_X, FROM_K1}}},
    {1, true, {{OP_MUL, 2, FROM_A, FROM_K1}}}};

typedef struct {
    uint32_t rows, columns;
    operand state, slots, x, constants, output;
    uint32_t constant_stride;
} stream_operands;

static placement state_placement(const builder *self, const stream_operands *stream, zone part) {
    return (placement){IN_DRAM, part, 4 * (uint64_t)stream->rows * stream->columns,
                       .alignment = self->plan->config.block_size};
}

// Every result depends on hundreds of words, so left to chance nearly all would be NaN. This takes
// the state and the operands from one fresh load.
static void refresh_operands(builder *self, stream_operands *stream, uint64_t slot_words) {
    uint64_t state_words =
        smaller((uint64_t)stream->rows * stream->columns, self->plan->layout.tmem.clean.size - 1);
    stream->slots = gen_place(
        self, (placement){.zone = ZONE_CLEAN, .size = larger(slot_words, state_words) + 1});
    uint64_t first = stream->slots.at.first;
    gen_note_use(self, IN_TMEM, (span){first, slot_words});
    gen_load(self, gen_distribution_span(self, VALUES_ORDINARY, stream->slots.at.size), first);
    gen_emit(self, (draft){OTPU_ST, .a = stream->state, .b = literal(first + 1),
                           .c = literal(state_words)});
    stream->x = gen_operand(self, first + between(self, 0, STATE_COLUMN_UNIT));
    uint64_t constants = first + between(self, 0, STATE_COLUMN_UNIT);
    stream->constants = gen_operand(self, constants);
    stream->constants.at.first = constants;
}

static stream_operands place_operands(builder *self, uint32_t slot_count) {
    stream_operands stream = {.rows = gen_size(self, STATE_ROWS, chance(self, 70) ? 3 : FEW_ROWS)};
    uint32_t units = gen_size(self, STATE_COLUMNS, chance(self, 60) ? 1 : 4);
    stream.columns = STATE_COLUMN_UNIT * (stream.rows > FEW_ROWS ? 1 : units);
    stream.constant_stride = between(self, 1, 8);
    stream.state =
        gen_place(self, state_placement(self, &stream, chance(self, 90) ? ZONE_CLEAN : ZONE_ANY));
    uint64_t slot_words = (uint64_t)slot_count * stream.columns;
    if (stream.rows <= FEW_ROWS && chance(self, 70)) {
        refresh_operands(self, &stream, slot_words);
    } else {
        stream.slots = gen_place_source(self, (placement){.zone = ZONE_CLEAN, .size = slot_words});
        stream.x = gen_place_source(self, (placement){.size = stream.rows});
        stream.constants = gen_place_source(self, (placement){.size = stream.constant_stride + 1});
    }
    stream.output =
        gen_place(self, (placement){.size = stream.rows, .apart = {stream.slots.at, stream.x.at}});
    return stream;
}

void snippet_dstep(builder *self) {
    if (!require(self, self->plan->config.has_dstep))
        return;
    uint32_t flags = aimed_flags(self, OTPU_DSTEP, chance(self, 25));
    stream_operands step = place_operands(self, 2);
    gen_emit(self,
             (draft){OTPU_DSTEP, flags, .a = step.state, .b = step.slots, .c = step.x,
                     .w4 = halves(step.rows, step.columns), .w5 = (uint32_t)step.constants.at.first,
                     .w6 = (uint32_t)step.output.at.first, .w7 = step.constant_stride});
}

static uint32_t descriptor_word(uint32_t payload) {
    return (payload >> 23) << 31 | 0x80U << 23 | (payload & 0x7fffff);
}

typedef struct {
    uint32_t is_zero, program, gate, has_output, a_slot;
} stream_form;

static stream_form choose_form(builder *self) {
    const lockstep_bin *aim = aim_in(self, BINS_STREAM);
    stream_form form = {.a_slot = between(self, 1, 2)};
    form.is_zero = aim ? aim->at[0] : chance(self, 35);
    form.program = aim ? aim->at[1] : between(self, 0, COUNT_OF(scalar_programs) - 1);
    form.gate = aim ? aim->at[2] : between(self, GATE_CONSTANT, GATE_ONE);
    form.has_output = aim ? aim->at[3] : chance(self, 70);
    return form;
}

// Returns the descriptor's TMEM address, which must fit 16 bits.
static uint32_t load_descriptor(builder *self, stream_form form, const stream_operands *stream) {
    static const uint32_t gates[] = {[GATE_CONSTANT] = 2, [GATE_SLOT] = 1 | 3 << 2, [GATE_ONE] = 3};
    const uint32_t update = 1 << 5, b_is_slot_1 = 1 << 14, d_is_r2 = 2 << 17;
    uint32_t count = scalar_programs[form.program].count;
    uint32_t a_fields = scalar_programs[form.program].uses_a ? 1 | form.a_slot << 3 : 0;
    uint32_t words[MOST_DESCRIPTOR_WORDS] = {stream->rows | stream->columns << 12,
                                             a_fields | update | gates[form.gate] << 7 |
                                                 b_is_slot_1 | d_is_r2 | form.has_output << 20,
                                             count};
    for (uint32_t i = 0; i < count; i++) {
        scalar_op op = scalar_programs[form.program].ops[i];
        words[5 + i] = op.op | op.target << 4 | op.x << 7 | op.y << 11;
    }
    for (uint32_t i = 0; i < MOST_DESCRIPTOR_WORDS; i++)
        words[i] = descriptor_word(words[i]);
    span at =
        gen_place(self, (placement){.size = COUNT_OF(words), .apart = {stream->output.at}}).at;
    if (at.first + at.size > UINT16_MAX)
        at.first = 0;
    gen_load(self, (span){gen_constant(self, words, sizeof words, 4), sizeof words}, at.first);
    return (uint32_t)at.first;
}

void snippet_stream(builder *self) {
    if (!require(self, self->plan->config.has_stream))
        return;
    stream_form form = choose_form(self);
    stream_operands stream = place_operands(self, form.gate == GATE_SLOT ? 4 : 3);
    uint64_t target = stream.state.at.first;
    if (chance(self, 70)) {
        placement elsewhere = state_placement(self, &stream, ZONE_ANY);
        elsewhere.apart[0] = stream.state.at;
        target = gen_place(self, elsewhere).at.first;
    }
    uint32_t descriptor = load_descriptor(self, form, &stream);
    uint32_t target_offset = stream.state.offset + (uint32_t)(target - stream.state.at.first);
    gen_emit(self,
             (draft){OTPU_STREAM, form.is_zero, stream.constants.reg,
                     .a = {stream.state.reg, .offset = halves(descriptor, stream.constant_stride)},
                     .b = {stream.slots.reg, .offset = stream.state.offset},
                     .c = {stream.x.reg, .offset = target_offset}, .w4 = stream.slots.offset,
                     .w5 = stream.x.offset, .w6 = stream.constants.offset,
                     .w7 = (uint32_t)stream.output.at.first});
}
