// Reads instructions as text; docs/reference/assembly.md describes the language.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/table.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

typedef struct {
    const isa *set;
    const lockstep_form *form;
    uint32_t words[ISA_MAX_WORDS], stray[ISA_MAX_WORDS];
    bool is_given[LOCKSTEP_MAX_OPERANDS];
    uint32_t bases[LOCKSTEP_MAX_OPERANDS];
    failure *why;
} parser;

static bool is_separator(char c) {
    return c == ',' || isspace((unsigned char)c);
}

static bool is_joiner(char c) {
    return c && strchr("=+-|", c);
}

// A copy with one space between operands and none within, so that "a = r1 + 4," is "a=r1+4".
static char *tidy(const char *line) {
    char *copy = copy_string(line), *end = copy;
    for (const char *at = line; *at; at++) {
        if (is_separator(*at))
            continue;
        if (end > copy && is_separator(at[-1]) && !is_joiner(*at) && !is_joiner(end[-1]))
            *end++ = ' ';
        *end++ = *at;
    }
    *end = '\0';
    return copy;
}

// A negative number is stored in two's complement.
static bool parse_integer(const char *text, uint32_t maximum, bool may_be_negative,
                          uint32_t *value) {
    bool is_negative = *text == '-';
    uint64_t magnitude;
    if (!parse_number(text + (is_negative || *text == '+'), &magnitude))
        return false;
    *value = (uint32_t)(is_negative ? -magnitude : magnitude);
    return is_negative ? may_be_negative && magnitude <= maximum / 2 + 1 : magnitude <= maximum;
}

static bool parse_fp32(const char *text, uint32_t *bits) {
    char *end;
    float value = strtof(text, &end);
    memcpy(bits, &value, sizeof value);
    bool names_infinity = strcasestr(text, "inf");
    return end > text && !*end && !strpbrk(text, "xX") &&
           (names_infinity || (strpbrk(text, ".eE") && isfinite(value)));
}

// Moves `*text` past the register.
static bool parse_register(const char **text, unsigned field, uint32_t *words) {
    const char *start = *text;
    size_t digits = tolower((unsigned char)*start) == 'r' ? strspn(start + 1, "0123456789") : 0;
    unsigned long number = digits ? strtoul(start + 1, NULL, 10) : 0;
    if (!digits || number > bit_field_maximum(field))
        return false;
    bit_field_set(words, field, (uint32_t)number);
    *text = start + 1 + digits;
    return true;
}

static bool parse_value(parser *state, const lockstep_operand *operand, const char *text) {
    if (operand->kind == LOCKSTEP_REGISTER)
        return parse_register(&text, operand->field, state->words) && !*text;
    if (operand->base && parse_register(&text, operand->base, state->words)) {
        state->bases[operand - state->form->operands] = bit_field_get(state->words, operand->base);
        if (*text != '+' && *text != '-')
            return !*text;
    }
    uint32_t value, maximum = bit_field_maximum(operand->field);
    bool is_signed = operand->kind == LOCKSTEP_SIGNED;
    if (!parse_integer(text, maximum, is_signed || maximum == UINT32_MAX, &value) &&
        !(operand->kind == LOCKSTEP_FP32 && parse_fp32(text, &value)))
        return false;
    bit_field_set(state->words, operand->field, value);
    return true;
}

static bool fail_value(parser *state, const lockstep_operand *operand, const char *text) {
    uint32_t maximum = bit_field_maximum(operand->field);
    if (operand->kind == LOCKSTEP_REGISTER)
        return fail(state->why, "%s is '%.40s', but must be a register from r0 to r%u",
                    operand->name, text, maximum);
    fail(state->why, "%s is '%.40s', but must be a number from %lld to %u%s", operand->name, text,
         operand->kind == LOCKSTEP_SIGNED ? -(maximum / 2 + 1LL) : 0, maximum,
         operand->kind == LOCKSTEP_FP32 ? ", an fp32 value such as 1.5" : "");
    return operand->base &&
           fail(state->why, "%s, a register from r0 to r%u, or a sum such as r1+64",
                state->why->message, bit_field_maximum(operand->base));
}

// Whether a bare word stands for a value of this operand.
static bool names_value(const lockstep_operand *operand, const char *word, uint32_t *value) {
    *value = 1;
    if (operand->kind == LOCKSTEP_FLAG)
        return strcasecmp(operand->name, word) == 0;
    for (*value = 0; operand->choices && operand->choices[*value]; ++*value)
        if (*word && strcasecmp(operand->choices[*value], word) == 0)
            return true;
    return false;
}

static bool fail_unknown_operand(parser *state, const char *name) {
    const lockstep_form *form = state->form;
    failure *why = state->why;
    fail(why, "%s has no operand '%.40s'; it takes%s", form->mnemonic, name,
         form->operands->name ? "" : " none");
    for (const lockstep_operand *operand = form->operands; operand->name; operand++) {
        if (!operand->choices)
            fail(why, "%s %s%s", why->message, operand->name,
                 operand->kind == LOCKSTEP_FLAG ? "" : "=");
        for (size_t k = 0; operand->choices && operand->choices[k]; k++)
            if (*operand->choices[k])
                fail(why, "%s%c%s", why->message, k ? '|' : ' ', operand->choices[k]);
    }
    return false;
}

static bool is_stray_bits(const parser *state, const char *name) {
    return tolower((unsigned char)name[0]) == 'w' &&
           (unsigned)(name[1] - '0') < state->set->instruction_words && strcmp(name + 2, "|") == 0;
}

static bool parse_stray_bits(parser *state, const char *name, const char *text) {
    uint32_t bits;
    if (!parse_integer(text, UINT32_MAX, false, &bits))
        return fail(state->why, "%s= needs a 32-bit number, not '%.40s'", name, text);
    state->stray[name[1] - '0'] |= bits;
    return true;
}

static bool parse_operand(parser *state, char *text) {
    const char *name = strsep(&text, "=");
    if (text && is_stray_bits(state, name))
        return parse_stray_bits(state, name, text);
    for (const lockstep_operand *operand = state->form->operands; operand->name; operand++) {
        bool *is_given = &state->is_given[operand - state->form->operands];
        uint32_t value;
        bool is_named = names_value(operand, text ? text : name, &value);
        if (text ? strcasecmp(operand->name, name) != 0 : !is_named)
            continue;
        if (*is_given)
            return fail(state->why, "%s is given twice", operand->name);
        *is_given = true;
        if (!is_named)
            return parse_value(state, operand, text) || fail_value(state, operand, text);
        bit_field_set(state->words, operand->field, value);
        return true;
    }
    return fail_unknown_operand(state, name);
}

// Two operands may add one register, as STREAM's source and destination do.
static bool check_shared_bases(parser *state) {
    const lockstep_operand *operands = state->form->operands;
    for (size_t i = 0; i < LOCKSTEP_MAX_OPERANDS; i++)
        for (size_t k = 0; k < i; k++)
            if (state->is_given[i] && state->is_given[k] && operands[i].base &&
                operands[i].base == operands[k].base && state->bases[i] != state->bases[k])
                return fail(state->why, "%s and %s must add the same register", operands[k].name,
                            operands[i].name);
    return true;
}

static bool parse_form(parser *state, char *text) {
    const char *mnemonic = strsep(&text, " ");
    if (!(state->form = form_named(state->set, mnemonic)))
        return fail(state->why, "unknown instruction '%.40s'", mnemonic);
    form_default_words(state->form, state->words);
    while (text)
        if (!parse_operand(state, strsep(&text, " ")))
            return false;
    return check_shared_bases(state);
}

static bool parse_words(parser *state, char *text) {
    unsigned count = 0, wanted = state->set->instruction_words;
    while (text && count < wanted &&
           parse_integer(strsep(&text, " "), UINT32_MAX, false, &state->words[count]))
        count++;
    return (count == wanted && !text) ||
           fail(state->why, "an instruction without a name must be %u number%s of 32 bits", wanted,
                wanted == 1 ? "" : "s");
}

bool isa_assemble(const isa *set, const char *line, uint32_t *words, failure *why) {
    char *text = tidy(line);
    parser state = {set, .why = why};
    bool is_bare = !set->form_count || strncasecmp(text, "0x", 2) == 0;
    bool is_parsed = (is_bare ? parse_words : parse_form)(&state, text);
    free(text);
    for (unsigned i = 0; i < set->instruction_words; i++)
        words[i] = state.words[i] | state.stray[i];
    return is_parsed;
}
