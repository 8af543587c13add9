// NOP, LI, ADDI and RLD.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"

// Small numbers, long carries and anything at all.
static uint32_t integer(builder *self) {
    uint32_t roll = between(self, 0, 9), small = between(self, 0, 40);
    if (roll < 3)
        return small;
    if (roll < 4)
        return 0 - small;
    if (roll < 7)
        return (UINT32_MAX >> between(self, 0, 31)) + small % 2;
    return any_word(self);
}

void snippet_nop(builder *self) {
    gen_emit(self, (draft){.opcode = OTPU_NOP});
}

void snippet_li(builder *self) {
    uint8_t target = gen_writable_register(self);
    gen_emit_li(self, target, integer(self));
}

static bool is_constant(const builder *self, uint8_t reg) {
    return self->now.registers[reg].is_known && !self->now.registers[reg].step;
}

void snippet_addi(builder *self) {
    uint8_t source = gen_any_register(self), target = gen_writable_register(self);
    operand sum = {.reg = source, .offset = integer(self)};
    gen_emit(self, (draft){.opcode = OTPU_ADDI, .rd = target, .a = sum});
    gen_note_register(self, target, is_constant(self, source),
                      self->now.registers[source].value + sum.offset);
}

// Mostly a count or an address, and sometimes near where f2i gives up.
static uint32_t number_to_load(builder *self) {
    uint32_t fraction = any_word(self) & FP32_FRACTION, sign = chance(self, 25) ? FP32_SIGN : 0;
    uint32_t exponent =
        chance(self, 50) ? between(self, 0, 5) : between(self, chance(self, 50) ? 30 : 0, 34);
    return sign | (FP32_BIAS - 1 + exponent) << FP32_FRACTION_BITS | fraction;
}

// Stores a word at `at` that RLD reads as the number returned.
static uint32_t store_known_number(builder *self, span at, bool is_raw) {
    uint32_t bits = is_raw ? between(self, 0, chance(self, 50) ? 8 : 100000) : number_to_load(self);
    if (is_raw || chance(self, 40))
        gen_load(self, (span){gen_constant(self, &bits, 4, 4), 4}, at.first);
    else
        gen_fill(self, at, bits);
    return is_raw ? bits : fp32_to_integer(bits);
}

void snippet_rld(builder *self) {
    draft rld = {.opcode = OTPU_RLD, .flags = aimed_flags(self, OTPU_RLD, between(self, 0, 7))};
    if (!self->plan->addresses_wrap) // The bounds have 32 bits, and the value may have more.
        rld.flags &= ~(uint32_t)OTPU_RLD_BOUND;
    bool is_known = chance(self, 50);
    placement word = {.size = 1};
    rld.a = is_known ? gen_place(self, word) : gen_place_source(self, word);
    uint32_t value = is_known ? store_known_number(self, rld.a.at, rld.flags & OTPU_RLD_RAW) : 0;
    if (rld.flags & OTPU_RLD_MUL) {
        uint32_t factor = integer(self);
        rld.b = gen_operand(self, factor);
        value *= factor;
    }
    if (rld.flags & OTPU_RLD_BOUND) {
        uint32_t margin = chance(self, 50) ? 0 : between(self, 1, 1000);
        rld.c = literal(is_known ? value - smaller(value, margin) : 0);
        rld.w4 = is_known ? (uint32_t)smaller((uint64_t)value + margin, UINT32_MAX) : UINT32_MAX;
    }
    uint8_t target = gen_writable_register(self);
    rld.rd = target;
    gen_emit(self, rld);
    gen_note_register(self, target, is_known, value);
}
