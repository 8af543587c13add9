#include "harness/mutation/mechanical.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/design/sv_tokens.h"
#include "harness/mutation/mutants.h"
#include "harness/support/digest.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

// An `if` condition, or the right side of an assignment.
typedef struct {
    rtl_file file;
    sv_token first;
    const char *end;
    digest identity;
} expression;

// Each keeps the width and signedness of the result, and so the design when the mutant is off.
static const struct {
    const char *from, *to;
} operator_changes[] = {{"+", "-"},   {"-", "+"},    {"*", "+"},   {"&", "|"},   {"|", "&"},
                        {"^", "|"},   {"&&", "||"},  {"||", "&&"}, {"==", "!="}, {"!=", "=="},
                        {"<", "<="},  {"<=", "<"},   {">", ">="},  {">=", ">"},  {"<<", ">>"},
                        {">>", "<<"}, {">>>", ">>"}, {"~", ""},    {"!", "|"}};

static unsigned line_of(rtl_file file, const char *at) {
    unsigned line = 1;
    for (const char *each = file.text; each < at; each++)
        line += *each == '\n';
    return line;
}

// Its tokens on one line, without comments, and with `replacement` for the one at `changed`.
static char *spell(const expression *place, const char *changed, const char *replacement) {
    byte_buffer text = {0};
    const char *previous_end = place->first.text;
    for (sv_token token = place->first; token.text < place->end; token = sv_next_token(token)) {
        if (token.text != previous_end)
            buffer_append(&text, " ", 1);
        if (token.text == changed)
            buffer_append(&text, replacement, strlen(replacement));
        else
            buffer_append(&text, token.text, token.length);
        previous_end = token.text + token.length;
    }
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

// `found` maps a hash to its mutant. Takes `wrong`.
static void add_mutant(json_t *found, const expression *place, char *wrong) {
    digest identity = place->identity;
    for (sv_token token = sv_first_token(wrong); token.kind != SV_END; token = sv_next_token(token))
        digest_bytes(&identity, token.text, token.length);
    while (json_object_get(found, identity.hex)) // A statement may stand twice in a file.
        digest_text(&identity, "again");
    const char *file_name = path_name(place->file.path);
    char *right = spell(place, NULL, NULL);
    json_t *mutant = json_object();
    json_object_set_new(mutant, "name",
                        json_sprintf(MECHANICAL_PREFIX "%.*s-%.8s", (int)strcspn(file_name, "."),
                                     file_name, identity.hex + 24));
    json_object_set_new(mutant, "description",
                        json_sprintf("%s:%u: `%s` becomes `%s`", file_name,
                                     line_of(place->file, place->first.text), right, wrong));
    json_object_set_new(mutant, "file", json_string_nocheck(place->file.path));
    set_number(mutant, "offset", (uint64_t)(place->first.text - place->file.text));
    set_number(mutant, "length", (uint64_t)(place->end - place->first.text));
    set_text(mutant, "to", wrong);
    json_object_set_new(found, identity.hex, mutant);
    free(right);
    free(wrong);
}

// The constant with its lowest bit flipped, or NULL if it has none that is known.
static char *changed_constant(sv_token number) {
    static const char digits[] = "0123456789abcdef";
    char *text = format_string("%.*s", (int)number.length, number.text);
    const char *digit = strchr(digits, tolower((unsigned char)text[number.length - 1]));
    if (digit) {
        text[number.length - 1] = digits[(digit - digits) ^ 1];
        return text;
    }
    free(text);
    return NULL;
}

static int nesting_change(sv_token token) {
    return sv_token_among(token, "( [ { '{") - sv_token_among(token, ") ] }");
}

// The first of `stops` outside any bracket, the bracket that closes around `token`, or the end.
static sv_token skip_until(sv_token token, const char *stops) {
    for (int depth = 0; token.kind != SV_END; token = sv_next_token(token)) {
        if (depth == 0 && sv_token_among(token, stops))
            break;
        if ((depth += nesting_change(token)) < 0)
            break;
    }
    return token;
}

// Where to go on if a change from `token` on could alter a width, as in a[7:0], {4{b}}, 8'(c) or
// (N+1)'(d); else `token` itself.
static sv_token skip_width(sv_token token) {
    sv_token next = sv_next_token(token);
    if (sv_token_is(token, "[") && sv_token_is(skip_until(next, ":"), ":"))
        return skip_until(next, "");
    if (sv_token_among(token, "+: -:"))
        return skip_until(next, "");
    if (sv_token_is(token, "{")) {
        sv_token inner = skip_until(next, "{ , ?");
        return sv_token_is(inner, "{") && inner.text != next.text ? inner : token;
    }
    sv_token last = sv_token_is(token, "(") ? skip_until(next, "") : token;
    return sv_token_is(sv_next_token(last), "'") ? sv_next_token(last) : token;
}

static void mutate_token(json_t *found, const expression *place, sv_token token) {
    char *constant = token.kind == SV_NUMBER ? changed_constant(token) : NULL;
    if (constant)
        add_mutant(found, place, spell(place, token.text, constant));
    free(constant);
    for (size_t i = 0; i < COUNT_OF(operator_changes); i++)
        if (sv_token_is(token, operator_changes[i].from))
            add_mutant(found, place, spell(place, token.text, operator_changes[i].to));
}

static void mutate_tokens(json_t *found, const expression *place) {
    for (sv_token token = place->first; token.text < place->end;) {
        sv_token resume = skip_width(token);
        if (resume.text == token.text) {
            mutate_token(found, place, token);
            resume = sv_next_token(token);
        }
        token = resume;
    }
}

// Those that cannot stand inside ?: are left alone: patterns, streams and macros.
static bool delimit(expression *place, rtl_file file, sv_token lead, sv_token first) {
    sv_token stop = skip_until(first, "; ,");
    *place = (expression){.file = file, .first = first, .end = first.text};
    digest_text(&place->identity, path_name(file.path));
    for (sv_token token = lead; token.text < stop.text; token = sv_next_token(token)) {
        if (sv_token_is(token, "'{") || token.kind == SV_DIRECTIVE || token.kind == SV_STRING ||
            (sv_token_is(token, "{") && sv_token_among(sv_next_token(token), "<< >>")))
            return false;
        digest_bytes(&place->identity, token.text, token.length);
        place->end = token.text + token.length;
    }
    return place->end > first.text;
}

static void mutate_condition(json_t *found, rtl_file file, sv_token keyword) {
    expression place;
    if (!delimit(&place, file, keyword, sv_next_token(sv_next_token(keyword))))
        return;
    add_mutant(found, &place, copy_string("1'b0"));
    add_mutant(found, &place, copy_string("1'b1"));
    mutate_tokens(found, &place);
}

// Declarations of constants and the heads of loops must stay constant, and so must a generate `if`:
// one outside any procedure, which is taken to end where its outermost `begin` or function does.
static void mutate_file(json_t *found, rtl_file file) {
    bool in_procedure = false;
    int blocks = 0;
    sv_token lead = sv_first_token(file.text);
    for (sv_token token = lead; token.kind != SV_END; token = sv_next_token(token)) {
        expression place;
        if (sv_token_among(token, "always always_ff always_comb function task")) {
            in_procedure = true;
            blocks = sv_token_among(token, "function task");
        } else if (sv_token_among(token, "localparam parameter typedef import")) {
            token = skip_until(token, ";");
        } else if (sv_token_is(token, "if") && in_procedure) {
            mutate_condition(found, file, token);
        } else if (sv_token_among(token, "( [ {")) {
            token = skip_until(sv_next_token(token), "");
        } else if (sv_token_among(token, "= <= += -= |= &= ^= return")) {
            if (delimit(&place, file, lead, sv_next_token(token)))
                mutate_tokens(found, &place);
            token = skip_until(token, "; ,");
        }
        blocks += sv_token_among(token, "begin case casez") -
                  sv_token_among(token, "end endcase endfunction endtask");
        if (sv_token_among(token, "; end endcase endfunction endtask") && blocks <= 0 &&
            !sv_token_is(sv_next_token(token), "else"))
            in_procedure = false;
        if (sv_token_among(token, "; begin end else endcase"))
            lead = sv_next_token(token);
    }
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

json_t *mechanical_mutants(const design_binding *binding, const source_texts *sources) {
    json_t *found = json_object(), *sample = json_array(), *mutant;
    for (size_t i = 0; i < sources->paths.count; i++)
        mutate_file(found, rtl_file_at(sources, i));
    string_list hashes = {0};
    const char *hash;
    json_object_foreach(found, hash, mutant) strings_add(&hashes, hash);
    if (hashes.count)
        qsort(hashes.items, hashes.count, sizeof(char *), by_text);
    uint64_t wanted = binding->mechanical_mutants;
    json_object_foreach(found, hash, mutant) {
        if (wanted >= hashes.count || strcmp(hash, hashes.items[wanted]) < 0)
            json_array_append(sample, mutant);
    }
    strings_free(&hashes);
    json_decref(found);
    return sample;
}
