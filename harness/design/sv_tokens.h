// Splits SystemVerilog into tokens, without preprocessing it. Any bytes are accepted.
#ifndef HARNESS_DESIGN_SV_TOKENS_H
#define HARNESS_DESIGN_SV_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { SV_END, SV_WORD, SV_DIRECTIVE, SV_NUMBER, SV_STRING, SV_SYMBOL } sv_token_kind;

typedef struct {
    sv_token_kind kind;
    const char *text; // With its backtick or quotes.
    size_t length;
} sv_token;

sv_token sv_first_token(const char *text); // Skips white space and comments.
sv_token sv_next_token(sv_token token);
bool sv_token_is(sv_token token, const char *text);
bool sv_token_among(sv_token token, const char *words); // Separated by spaces.

bool sv_is_identifier(const char *text);

#endif
