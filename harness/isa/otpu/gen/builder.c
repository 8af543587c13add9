#include "harness/isa/otpu/gen/builder.h"

#include <string.h>

void gen_emit_words(builder *self, const uint32_t words[OTPU_WORDS]) {
    self->code = reserve_array(self->code, &self->code_capacity, self->now.code_size + 1,
                               sizeof *self->code);
    memcpy(self->code[self->now.code_size++], words, sizeof *self->code);
    self->now.executed++;
}

void gen_emit(builder *self, draft next) {
    uint32_t registers = next.a.reg | (uint32_t)next.b.reg << 4 | (uint32_t)next.c.reg << 8;
    uint32_t head = next.opcode | registers << 8 | next.rd << 20 | next.flags << 24;
    uint32_t words[] = {head,    next.a.offset, next.b.offset, next.c.offset,
                        next.w4, next.w5,       next.w6,       next.w7};
    if (self->plan->job->junk)
        gen_add_junk(self, words);
    gen_emit_words(self, words);
}

void gen_emit_li(builder *self, uint8_t reg, uint32_t value) {
    gen_emit(self, (draft){.opcode = OTPU_LI, .rd = reg, .a = literal(value)});
    gen_note_register(self, reg, true, value);
}

uint8_t gen_any_register(builder *self) {
    return chance(self, 50) ? self->now.last_written
                            : (uint8_t)between(self, 0, OTPU_REGISTERS - 1);
}

operand gen_operand(builder *self, uint64_t value) {
    uint8_t reg = chance(self, 60) ? gen_any_register(self) : 0;
    const register_facts *facts = &self->now.registers[reg];
    if (!facts->is_known || facts->step || !self->plan->addresses_wrap)
        return literal(value);
    return (operand){.reg = reg, .offset = (uint32_t)value - facts->value};
}

uint8_t gen_writable_register(builder *self) {
    uint32_t start = between(self, 0, OTPU_REGISTERS - 1);
    for (uint32_t i = 0; i < OTPU_REGISTERS; i++)
        if (self->now.writable >> (start + i) % OTPU_REGISTERS & 1)
            return (uint8_t)((start + i) % OTPU_REGISTERS);
    return 0;
}

void gen_note_register(builder *self, uint8_t reg, bool is_known, uint32_t value) {
    self->now.last_written = reg;
    if (reg)
        self->now.registers[reg] = (register_facts){.is_known = is_known, .value = value};
}

bool gen_goes_large(builder *self) {
    bool goes = self->plan->may_be_large && chance(self, 25);
    self->plan->may_be_large &= !goes;
    return goes;
}

// Its highest bit is any from 2^8 on, and often the only one.
static uint32_t large_number(builder *self, unsigned most_bits) {
    uint32_t top = 1U << between(self, 8, most_bits - 1);
    return top + between(self, 0, chance(self, 50) ? 9 : top - 1);
}

static uint32_t random_size(builder *self, dimension_range range, uint32_t usual) {
    if (gen_goes_large(self))
        return large_number(self, range.tile ? 15 : 11);
    uint32_t roll = between(self, 0, 199);
    if (roll < 6)
        return 0;
    if (roll < 24)
        return 1;
    if (roll < 44 && range.tile && range.tile <= 2 * usual)
        return range.tile * between(self, 1, (uint32_t)larger(1, usual / range.tile)) +
               (roll < 34 ? 0 : roll % 3 - 1);
    if (roll >= 198)
        return between(self, usual, 12 * usual);
    if (range.is_limited && roll >= (range.most <= 2 * usual ? 180U : 197U))
        return range.most;
    return between(self, 1, usual);
}

uint32_t gen_size(builder *self, otpu_dimension dimension, uint32_t usual) {
    dimension_range range = dimension_range_of(&self->plan->config, dimension);
    range.least = (uint32_t)larger(range.least, self->plan->job->scope.no_zero_counts);
    const lockstep_bin *aim = aim_in(self, BINS_SHAPE);
    if (aim && aim->at[0] == dimension)
        return dimension_size_at(range, aim->at[1]);
    uint32_t size = random_size(self, range, usual);
    return (uint32_t)smaller(larger(size, range.least), range.most);
}

uint32_t gen_stride(builder *self, uint32_t width) {
    if (gen_goes_large(self)) {
        uint32_t high_bit = 1U << between(self, 12, 15);
        return (uint32_t)larger(width, large_number(self, 16) | high_bit);
    }
    if (chance(self, 55))
        return width;
    if (chance(self, 4))
        return width + between(self, 0, UINT16_MAX >> between(self, 0, 8));
    // Rows a multiple of LANES apart meet in the same banks.
    return chance(self, 30) ? (uint32_t)round_up(width, self->plan->config.lanes)
                            : width + between(self, 1, 9);
}
