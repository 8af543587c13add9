// Instructions as text, from one table per ISA; docs/reference/assembly.md describes the language.
#ifndef HARNESS_ISA_SYNTAX_H
#define HARNESS_ISA_SYNTAX_H

#include "harness/isa/isa.h"
#include "sim/bit_field.h"

typedef enum {
    SYNTAX_DECIMAL,
    SYNTAX_HEX,
    SYNTAX_SIGNED,
    SYNTAX_FP32, // A whole number stands for the bits, and any other for its fp32 value.
    SYNTAX_REGISTER,
    SYNTAX_FLAG,  // One bit, written as the bare name.
    SYNTAX_CHOICE // Written as the bare name of the value; one that has none, as name=number.
} syntax_kind;

typedef struct {
    const char *name;
    syntax_kind kind;
    unsigned field;                          // As in bit_field.h.
    unsigned base;                           // The field of a register that is added, or 0.
    bool (*is_shown)(const uint32_t *words); // Even at its default value. NULL: never.
    uint32_t default_value;
    const char *const *choices; // Ends with NULL; "" for a value without a name.
} syntax_operand;

enum { SYNTAX_MAX_OPERANDS = 18 };

typedef struct {
    const char *mnemonic;
    uint32_t pattern, mask; // Of the first word.
    syntax_operand operands[SYNTAX_MAX_OPERANDS];
} syntax_form;

typedef struct {
    unsigned word_count;
    const syntax_form *forms; // The last has a mask of 0, and so takes all other instructions.
} syntax;

static inline bool syntax_always(const uint32_t *words) {
    (void)words;
    return true;
}

static inline size_t syntax_operand_count(const syntax_form *form) {
    size_t count = 0;
    while (count < SYNTAX_MAX_OPERANDS && form->operands[count].name)
        count++;
    return count;
}

const syntax_form *syntax_form_of(const syntax *language, const uint32_t *words);
const char *syntax_choice_name(const char *const *choices, uint32_t value); // NULL if it has none.

void syntax_print(const syntax *language, const uint32_t *words, char text[ISA_TEXT_BYTES]);
bool syntax_parse(const syntax *language, const char *line, uint32_t *words, failure *why);

#endif
