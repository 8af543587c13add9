#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/syntax.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

typedef struct {
    const syntax *language;
    const syntax_form *form;
    uint32_t *words, stray[ISA_MAX_WORDS];
    bool is_given[SYNTAX_MAX_OPERANDS];
    uint32_t bases[SYNTAX_MAX_OPERANDS];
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

static bool parse_value(parser *state, const syntax_operand *operand, const char *text) {
    if (operand->kind == SYNTAX_REGISTER)
        return parse_register(&text, operand->field, state->words) && !*text;
    if (operand->base && parse_register(&text, operand->base, state->words)) {
        state->bases[operand - state->form->operands] = bit_field_get(state->words, operand->base);
        if (*text != '+' && *text != '-')
            return !*text;
    }
    uint32_t value, maximum = bit_field_maximum(operand->field);
    bool is_signed = operand->kind == SYNTAX_SIGNED;
    if (!parse_integer(text, maximum, is_signed || maximum == UINT32_MAX, &value) &&
        !(operand->kind == SYNTAX_FP32 && parse_fp32(text, &value)))
        return false;
    bit_field_set(state->words, operand->field, value);
    return true;
}

static bool fail_value(parser *state, const syntax_operand *operand, const char *text) {
    uint32_t maximum = bit_field_maximum(operand->field);
    if (operand->kind == SYNTAX_REGISTER)
        return fail(state->why, "%s is '%.40s', but must be a register from r0 to r%u",
                    operand->name, text, maximum);
    return fail(state->why, "%s is '%.40s', but must be a number from %lld to %u%s%s",
                operand->name, text, operand->kind == SYNTAX_SIGNED ? -(maximum / 2 + 1LL) : 0,
                maximum, operand->kind == SYNTAX_FP32 ? ", an fp32 value such as 1.5" : "",
                operand->base ? ", a register from r0 to r15, or a sum such as r1+64" : "");
}

// Whether a bare word stands for a value of this operand.
static bool names_value(const syntax_operand *operand, const char *word, uint32_t *value) {
    *value = 1;
    if (operand->kind == SYNTAX_FLAG)
        return strcasecmp(operand->name, word) == 0;
    for (*value = 0; operand->choices && operand->choices[*value]; ++*value)
        if (*word && strcasecmp(operand->choices[*value], word) == 0)
            return true;
    return false;
}

static bool fail_unknown_operand(parser *state, const char *name) {
    const syntax_form *form = state->form;
    failure *why = state->why;
    fail(why, "%s has no operand '%.40s'; it takes%s", form->mnemonic, name,
         syntax_operand_count(form) ? "" : " none");
    for (size_t i = 0; i < syntax_operand_count(form); i++) {
        const syntax_operand *operand = &form->operands[i];
        if (!operand->choices)
            fail(why, "%s %s%s", why->message, operand->name,
                 operand->kind == SYNTAX_FLAG ? "" : "=");
        for (size_t k = 0; operand->choices && operand->choices[k]; k++)
            if (*operand->choices[k])
                fail(why, "%s%c%s", why->message, k ? '|' : ' ', operand->choices[k]);
    }
    return false;
}

static bool is_stray_bits(const parser *state, const char *name) {
    return tolower((unsigned char)name[0]) == 'w' &&
           (unsigned)(name[1] - '0') < state->language->word_count && strcmp(name + 2, "|") == 0;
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
    for (size_t i = 0; i < syntax_operand_count(state->form); i++) {
        const syntax_operand *operand = &state->form->operands[i];
        uint32_t value;
        bool is_named = names_value(operand, text ? text : name, &value);
        if (text ? strcasecmp(operand->name, name) != 0 : !is_named)
            continue;
        if (state->is_given[i])
            return fail(state->why, "%s is given twice", operand->name);
        state->is_given[i] = true;
        if (!is_named)
            return parse_value(state, operand, text) || fail_value(state, operand, text);
        bit_field_set(state->words, operand->field, value);
        return true;
    }
    return fail_unknown_operand(state, name);
}

// Two operands may add one register, as STREAM's source and destination do.
static bool check_shared_bases(parser *state) {
    const syntax_operand *operands = state->form->operands;
    for (size_t i = 0; i < syntax_operand_count(state->form); i++)
        for (size_t k = 0; k < i; k++)
            if (state->is_given[i] && state->is_given[k] && operands[i].base &&
                operands[i].base == operands[k].base && state->bases[i] != state->bases[k])
                return fail(state->why, "%s and %s must add the same register", operands[k].name,
                            operands[i].name);
    return true;
}

static const syntax_form *find_form(const syntax *language, const char *mnemonic) {
    const syntax_form *form = language->forms;
    while (strcasecmp(form->mnemonic, mnemonic) != 0)
        if (!form++->mask)
            return NULL;
    return form;
}

static bool parse_operands(parser *state, char *text) {
    const syntax_form *form = state->form;
    state->words[0] = form->pattern;
    for (size_t i = 0; i < syntax_operand_count(form); i++)
        bit_field_set(state->words, form->operands[i].field, form->operands[i].default_value);
    while (text)
        if (!parse_operand(state, strsep(&text, " ")))
            return false;
    return check_shared_bases(state);
}

bool syntax_parse(const syntax *language, const char *line, uint32_t *words, failure *why) {
    memset(words, 0, language->word_count * sizeof *words);
    char *mnemonic = tidy(line), *operands = mnemonic;
    strsep(&operands, " ");
    parser state = {language, find_form(language, mnemonic), words, .why = why};
    bool is_parsed = state.form ? parse_operands(&state, operands)
                                : fail(why, "unknown instruction '%.40s'", mnemonic);
    free(mnemonic);
    for (unsigned i = 0; i < language->word_count; i++)
        words[i] |= state.stray[i];
    return is_parsed;
}
