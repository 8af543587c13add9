#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/isa/syntax.h"
#include "sim/support/alloc.h"

enum { LARGEST_SHOWN_DECREMENT = 1 << 24, LARGEST_DECIMAL_BITS = 0xffff };

const syntax_form *syntax_form_of(const syntax *language, const uint32_t *words) {
    const syntax_form *form = language->forms;
    while ((words[0] & form->mask) != form->pattern)
        form++;
    return form;
}

const char *syntax_choice_name(const char *const *choices, uint32_t value) {
    for (uint32_t i = 0; choices[i]; i++)
        if (i == value)
            return *choices[i] ? choices[i] : NULL;
    return NULL;
}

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

static void print_number(byte_buffer *out, const syntax_operand *operand, uint32_t value) {
    uint32_t maximum = bit_field_maximum(operand->field);
    if (operand->kind == SYNTAX_SIGNED && value > maximum / 2)
        buffer_print(out, "-%u", maximum - value + 1);
    else if (operand->kind == SYNTAX_FP32)
        print_fp32(out, value);
    else if (operand->kind == SYNTAX_HEX && value > 9)
        buffer_print(out, "0x%x", value);
    else
        buffer_print(out, operand->kind == SYNTAX_REGISTER ? "r%u" : "%u", value);
}

// A sum wraps, so a large offset is really a small one taken away.
static void print_sum(byte_buffer *out, const syntax_operand *operand, uint32_t base,
                      uint32_t offset) {
    bool is_decrement = -offset <= LARGEST_SHOWN_DECREMENT;
    syntax_operand magnitude = *operand;
    if (operand->kind != SYNTAX_HEX)
        magnitude.kind = SYNTAX_DECIMAL;
    buffer_print(out, "r%u%s", base, !offset ? "" : is_decrement ? "-" : "+");
    if (offset)
        print_number(out, &magnitude, is_decrement ? -offset : offset);
}

static void print_operand(byte_buffer *out, const syntax_operand *operand, const uint32_t *words) {
    uint32_t value = bit_field_get(words, operand->field);
    uint32_t base = operand->base ? bit_field_get(words, operand->base) : 0;
    if (value == operand->default_value && !base &&
        !(operand->is_shown && operand->is_shown(words)))
        return;
    const char *bare = operand->kind == SYNTAX_FLAG ? operand->name
                       : operand->kind == SYNTAX_CHOICE
                           ? syntax_choice_name(operand->choices, value)
                           : NULL;
    buffer_print(out, bare ? " %s" : " %s=", bare ? bare : operand->name);
    if (base)
        print_sum(out, operand, base, value);
    else if (!bare)
        print_number(out, operand, value);
}

void syntax_print(const syntax *language, const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    const syntax_form *form = syntax_form_of(language, words);
    uint32_t stray[ISA_MAX_WORDS];
    memcpy(stray, words, language->word_count * sizeof *words);
    stray[0] &= ~form->mask;
    byte_buffer out = {0};
    buffer_print(&out, "%s", form->mnemonic);
    for (size_t i = 0; i < syntax_operand_count(form); i++) {
        const syntax_operand *operand = &form->operands[i];
        print_operand(&out, operand, words);
        bit_field_set(stray, operand->field, 0);
        if (operand->base)
            bit_field_set(stray, operand->base, 0);
    }
    for (unsigned i = 0; i < language->word_count; i++)
        if (stray[i])
            buffer_print(&out, " w%u|=0x%x", i, stray[i]);
    snprintf(text, ISA_TEXT_BYTES, "%.*s", (int)out.size, out.bytes);
    buffer_free(&out);
}
