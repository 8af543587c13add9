#include "harness/design/sv_tokens.h"

#include <ctype.h>
#include <string.h>

#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

static const char *skip_blank(const char *at) {
    for (;;) {
        while (isspace((unsigned char)*at))
            at++;
        if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, 0);
        } else {
            return at;
        }
    }
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '$')
        length++;
    return length;
}

// 12, 8'hff, 'd3 and '0, but not the cast in 8'(x).
static size_t number_length(const char *at) {
    size_t size = word_length(at);
    size_t value = at[size] == '\'' ? word_length(at + size + 1) : 0;
    return value ? size + 1 + value : size;
}

static size_t string_length(const char *at) {
    size_t length = 1;
    while (at[length] && at[length] != '"' && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == '"');
}

static size_t symbol_length(const char *at) {
    static const char *const longest_first[] = {
        "<<<=", ">>>=", "<<<", ">>>", "===", "!==", "==?", "!=?", "<<=", ">>=", "<<", ">>",
        "<=",   ">=",   "==",  "!=",  "&&",  "||",  "::",  "+:",  "-:",  "++",  "--", "+=",
        "-=",   "*=",   "|=",  "&=",  "^=",  "**",  "->",  "~&",  "~|",  "~^",  "^~", "'{"};
    for (size_t i = 0; i < COUNT_OF(longest_first); i++)
        if (*at == *longest_first[i] && starts_with(at, longest_first[i]))
            return strlen(longest_first[i]);
    return 1;
}

sv_token sv_first_token(const char *text) {
    const char *at = skip_blank(text);
    if (!*at)
        return (sv_token){SV_END, at, 0};
    if (isdigit((unsigned char)*at) || (*at == '\'' && word_length(at + 1)))
        return (sv_token){SV_NUMBER, at, number_length(at)};
    if (word_length(at))
        return (sv_token){SV_WORD, at, word_length(at)};
    if (*at == '`')
        return (sv_token){SV_DIRECTIVE, at, 1 + word_length(at + 1)};
    if (*at == '"')
        return (sv_token){SV_STRING, at, string_length(at)};
    return (sv_token){SV_SYMBOL, at, symbol_length(at)};
}

sv_token sv_next_token(sv_token token) {
    return sv_first_token(token.text + token.length);
}

bool sv_token_is(sv_token token, const char *text) {
    return strncmp(token.text, text, token.length) == 0 && !text[token.length];
}

bool sv_token_among(sv_token token, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = (size_t)(strchrnul(words, ' ') - words);
        if (length == token.length && memcmp(words, token.text, length) == 0)
            return true;
    }
    return false;
}

bool sv_is_identifier(const char *text) {
    return (isalpha((unsigned char)*text) || *text == '_') && !text[word_length(text)];
}
