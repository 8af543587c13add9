#include "harness/mutation/mechanical.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/mutation/synthesizable.h"
#include "harness/support/digest.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

typedef struct {
    mutant_list *mutants;
    json_t *ranks; // Those that are taken.
    const char *counted;
    uint64_t line; // Of `counted`.
} scan;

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

// Takes `wrong`.
static void add_mutant(scan *found, const expression *place, char *wrong) {
    digest identity = place->identity;
    for (sv_token token = sv_first_token(wrong); token.kind != SV_END; token = sv_next_token(token))
        digest_bytes(&identity, token.text, token.length);
    while (json_object_get(found->ranks, identity.hex)) // A statement may stand twice in a file.
        digest_text(&identity, "again");
    const char *file_name = path_name(place->file.path);
    char *right = spell(place, NULL, NULL);
    found->line += count_lines(found->counted, place->first.text);
    found->counted = place->first.text;
    mutant *bug = LIST_ADD(found->mutants);
    *bug =
        (mutant){.name = format_string(MECHANICAL_PREFIX "%.*s-%.8s", (int)strcspn(file_name, "."),
                                       file_name, identity.hex + 24),
                 .description = format_string("%s:%" PRIu64 ": `%s` becomes `%s`", file_name,
                                              found->line, right, wrong),
                 .rule = {.file = copy_string(place->file.path), .to = wrong},
                 .offset = (size_t)(place->first.text - place->file.text),
                 .length = (size_t)(place->end - place->first.text),
                 .line = found->line,
                 .last_line = found->line + count_lines(place->first.text, place->end)};
    memcpy(bug->rank, identity.hex, sizeof bug->rank);
    json_object_set_new(found->ranks, identity.hex, json_true());
    free(right);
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

static void mutate_token(scan *found, const expression *place, sv_token token) {
    char *constant = token.kind == SV_NUMBER ? changed_constant(token) : NULL;
    if (constant)
        add_mutant(found, place, spell(place, token.text, constant));
    free(constant);
    for (size_t i = 0; i < COUNT_OF(operator_changes); i++)
        if (sv_token_is(token, operator_changes[i].from))
            add_mutant(found, place, spell(place, token.text, operator_changes[i].to));
}

static void mutate_tokens(scan *found, const expression *place) {
    for (sv_token token = place->first; token.text < place->end;) {
        sv_token resume = skip_width(token);
        if (resume.text == token.text) {
            mutate_token(found, place, token);
            resume = sv_next_token(token);
        }
        token = resume;
    }
}

static bool is_simulator_call(sv_token token) {
    return *token.text == '$' &&
           !sv_token_among(token,
                           "$signed $unsigned $bits $clog2 $size $countones $onehot $onehot0");
}

// Those that cannot stand inside ?: are left alone: patterns, streams and macros.
static bool delimit(expression *place, rtl_file file, sv_token lead, sv_token first) {
    sv_token stop = skip_until(first, "; ,");
    *place = (expression){.file = file, .first = first, .end = first.text};
    digest_text(&place->identity, path_name(file.path));
    for (sv_token token = lead; token.text < stop.text; token = sv_next_token(token)) {
        if (sv_token_is(token, "'{") || token.kind == SV_DIRECTIVE || token.kind == SV_STRING ||
            is_simulator_call(token) ||
            (sv_token_is(token, "{") && sv_token_among(sv_next_token(token), "<< >>")))
            return false;
        digest_bytes(&place->identity, token.text, token.length);
        place->end = token.text + token.length;
    }
    return place->end > first.text;
}

// An `if` that only reports, as in `if (full) $fatal`, is a self-check.
static void mutate_condition(scan *found, rtl_file file, sv_token keyword) {
    sv_token first = sv_next_token(sv_next_token(keyword)),
             body = sv_next_token(skip_until(first, ""));
    if (sv_token_is(body, "begin"))
        body = sv_next_token(body);
    expression place;
    if (is_simulator_call(body) || !delimit(&place, file, keyword, first))
        return;
    add_mutant(found, &place, copy_string("1'b0"));
    add_mutant(found, &place, copy_string("1'b1"));
    mutate_tokens(found, &place);
}

// Declarations of constants and the heads of loops must stay constant, and so must a generate `if`:
// one outside any procedure, which is taken to end where its outermost `begin` or function does.
static void mutate_file(scan *found, rtl_file file) {
    bool in_procedure = false;
    int blocks = 0;
    sv_token lead = sv_first_token(file.text);
    for (sv_token token = lead; token.kind != SV_END; token = sv_next_token(token)) {
        expression place;
        if (sv_token_among(token, "always always_ff always_comb always_latch function task")) {
            in_procedure = true;
            blocks = sv_token_among(token, "function task");
        } else if (sv_token_among(token, "localparam parameter defparam typedef import")) {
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
        blocks += sv_token_among(token, "begin case casez casex") -
                  sv_token_among(token, "end endcase endfunction endtask");
        if (sv_token_among(token, "; end endcase endfunction endtask") && blocks <= 0 &&
            !sv_token_is(sv_next_token(token), "else"))
            in_procedure = false;
        if (sv_token_among(token, "`ifdef `ifndef `elsif"))
            lead = sv_next_token(sv_next_token(token));
        if (sv_token_among(token, "; begin end else endcase `else `endif"))
            lead = sv_next_token(token);
    }
}

static int by_rank(const void *left, const void *right) {
    return strcmp(((const mutant *)left)->rank, ((const mutant *)right)->rank);
}

void mechanical_mutants(const design_binding *binding, const source_texts *rtl, uint64_t sample,
                        mutant_list *mutants) {
    string_list texts = {0};
    synthesizable_texts(binding, rtl, &texts);
    json_t *ranks = json_object();
    for (size_t i = 0; i < texts.count; i++)
        mutate_file(&(scan){mutants, ranks, texts.items[i], 1},
                    (rtl_file){rtl->paths.items[i], texts.items[i]});
    json_decref(ranks);
    strings_free(&texts);
    for (size_t i = 0; sample && i < mutants->count; i++) {
        digest shuffled = {.low = sample};
        digest_text(&shuffled, mutants->items[i].rank);
        memcpy(mutants->items[i].rank, shuffled.hex, sizeof shuffled.hex);
    }
    if (mutants->count)
        qsort(mutants->items, mutants->count, sizeof(mutant), by_rank);
}
