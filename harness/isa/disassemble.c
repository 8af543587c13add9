// Instructions as text; docs/reference/assembly.md describes the language.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/isa/table.h"
#include "sim/support/alloc.h"

enum { LARGEST_SHOWN_DECREMENT = 1 << 24, LARGEST_DECIMAL_BITS = 0xffff };

// The fewest digits that read back as the same bits.
static void print_fp32(byte_buffer *out, uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    if (!isnormal(value)) {
        buffer_print(out, bits > LARGEST_DECIMAL_BITS ? "0x%x" : "%u", bits);
        return;
    }
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    buffer_print(out, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void print_number(byte_buffer *out, const lockstep_operand *operand, uint32_t value) {
    uint32_t maximum = bit_field_maximum(operand->field);
    if (operand->kind == LOCKSTEP_SIGNED && value > maximum / 2)
        buffer_print(out, "-%u", maximum - value + 1);
    else if (operand->kind == LOCKSTEP_FP32)
        print_fp32(out, value);
    else if (operand->is_hex && value > 9)
        buffer_print(out, "0x%x", value);
    else
        buffer_print(out, operand->kind == LOCKSTEP_REGISTER ? "r%u" : "%u", value);
}

// A sum wraps, so a large offset is really a small one taken away.
static void print_sum(byte_buffer *out, const lockstep_operand *operand, uint32_t base,
                      uint32_t offset) {
    bool is_decrement = -offset <= LARGEST_SHOWN_DECREMENT;
    lockstep_operand magnitude = *operand;
    magnitude.kind = LOCKSTEP_NUMBER;
    buffer_print(out, "r%u%s", base, !offset ? "" : is_decrement ? "-" : "+");
    if (offset)
        print_number(out, &magnitude, is_decrement ? -offset : offset);
}

static void print_operand(byte_buffer *out, const lockstep_operand *operand,
                          const uint32_t *words) {
    uint32_t value = bit_field_get(words, operand->field);
    uint32_t base = operand->base ? bit_field_get(words, operand->base) : 0;
    bool is_optional = operand->is_optional || operand->is_shown || operand->kind == LOCKSTEP_FLAG;
    if (is_optional && value == operand->default_value && !base &&
        !(operand->is_shown && operand->is_shown(words)))
        return;
    const char *bare = operand->kind == LOCKSTEP_FLAG     ? operand->name
                       : operand->kind == LOCKSTEP_CHOICE ? choice_name(operand->choices, value)
                                                          : NULL;
    buffer_print(out, bare ? " %s" : " %s=", bare ? bare : operand->name);
    if (base)
        print_sum(out, operand, base, value);
    else if (!bare)
        print_number(out, operand, value);
}

static void print_form(byte_buffer *out, const isa *set, const uint32_t *words) {
    const lockstep_form *form = isa_form(set, words);
    buffer_print(out, "%s", form->mnemonic);
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        print_operand(out, operand, words);
    uint32_t spare[ISA_MAX_WORDS];
    form_spare_bits(form, spare);
    for (unsigned i = 0; i < set->instruction_words; i++)
        if (words[i] & spare[i])
            buffer_print(out, " w%u|=0x%x", i, words[i] & spare[i]);
}

static void print_words(byte_buffer *out, const isa *set, const uint32_t *words) {
    for (unsigned i = 0; i < set->instruction_words; i++)
        buffer_print(out, "%s0x%08x", i ? " " : "", words[i]);
}

// Text that would be cut short could not be assembled again, so the bare words stand for it.
void isa_disassemble(const isa *set, const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    byte_buffer out = {0};
    if (set->form_count)
        print_form(&out, set, words);
    if (!out.size || out.size >= ISA_TEXT_BYTES) {
        out.size = 0;
        print_words(&out, set, words);
    }
    snprintf(text, ISA_TEXT_BYTES, "%.*s", (int)out.size, out.bytes);
    buffer_free(&out);
}
