#include "harness/mutation/synthesizable.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

sv_token skip_until(sv_token token, const char *stops) {
    for (int depth = 0; token.kind != SV_END; token = sv_next_token(token)) {
        if (depth == 0 && sv_token_among(token, stops))
            break;
        depth += sv_token_among(token, "( [ { '{") - sv_token_among(token, ") ] }");
        if (depth < 0)
            break;
    }
    return token;
}

static void blank(const char *start, const char *end) {
    for (char *at = (char *)start; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

// The token that closes `token`, which is one of `openers`.
static sv_token closer_of(sv_token token, const char *openers, const char *closers) {
    for (int depth = 0; token.kind != SV_END; token = sv_next_token(token))
        if (!(depth += sv_token_among(token, openers) - sv_token_among(token, closers)))
            break;
    return token;
}

// The token after the statement that starts at `token`, with any `else` that it has.
static sv_token after_statement(sv_token token) {
    for (;; token = sv_next_token(token)) {
        token = skip_until(token, "; begin fork case casez casex");
        if (sv_token_among(token, "begin fork case casez casex"))
            token = closer_of(token, "begin fork case casez casex",
                              "end join join_any join_none endcase");
        token = sv_next_token(token);
        if (!sv_token_is(token, "else"))
            return token;
    }
}

static void blank_translate_off(char *text) {
    for (char *at = text; (at = strstr(at, " translate_off"));) {
        char *end = strstr(at, " translate_on");
        end = end ? end : strchr(at, 0);
        // The two comments stay, so that each is still closed.
        char *first = strchrnul(at, '\n'), *last = memrchr(at, '\n', (size_t)(end - at));
        blank(first, last ? last : first);
        at = end;
    }
}

static const char *end_of_define(const char *at) {
    while (*(at = strchrnul(at, '\n')) && (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\')))
        at++;
    return at;
}

// Blanks the branch of a conditional that synthesis does not take, if its macro tells which.
static void blank_simulation_branch(sv_token directive) {
    sv_token name = sv_next_token(directive), token = sv_next_token(name);
    bool means_synthesis = sv_token_among(name, "SYNTHESIS SYNTH YOSYS");
    if (!means_synthesis && !sv_token_among(name, "VERILATOR verilator SIMULATION SIM FORMAL"))
        return;
    bool is_blanked = means_synthesis == sv_token_is(directive, "`ifndef");
    const char *start = token.text;
    for (int depth = 1; depth && token.kind != SV_END; token = sv_next_token(token)) {
        if (depth == 1 && sv_token_among(token, "`else `elsif `endif")) {
            if (is_blanked)
                blank(start, token.text);
            is_blanked = means_synthesis != sv_token_is(directive, "`ifndef");
            start = token.text + token.length;
        }
        depth += sv_token_among(token, "`ifdef `ifndef") - sv_token_is(token, "`endif");
    }
}

static void blank_directives(char *text) {
    for (sv_token token = sv_first_token(text); token.kind != SV_END; token = sv_next_token(token))
        if (sv_token_is(token, "`define"))
            blank(token.text, end_of_define(token.text));
        else if (sv_token_among(token, "`ifdef `ifndef"))
            blank_simulation_branch(token);
}

static void blank_checks(char *text) {
    for (sv_token token = sv_first_token(text); token.kind != SV_END;
         token = sv_next_token(token)) {
        if (sv_token_among(token, "initial final assert assume cover")) {
            blank(token.text, after_statement(token).text);
            *(char *)token.text = ';';
        } else if (sv_token_among(token, "property sequence covergroup class specify")) {
            sv_token end =
                skip_until(token, "endproperty endsequence endgroup endclass endspecify");
            if (end.kind == SV_WORD)
                blank(token.text, end.text + end.length);
        }
    }
}

// The `module` keyword that declares `name`; of kind SV_END if there is none.
static sv_token find_module(const char *text, const char *name) {
    sv_token token = sv_first_token(text);
    while (token.kind != SV_END &&
           !(sv_token_is(token, "module") && sv_token_is(sv_next_token(token), name)))
        token = sv_next_token(token);
    return token;
}

static bool is_beside(const char *path, const char *other) {
    return strncmp(path, other, (size_t)(path_name(other) - other)) == 0;
}

// A testbench is its top module and, if the RTL lies elsewhere, all in that module's folder.
static void blank_testbench(const char *top, const string_list *paths, string_list *texts) {
    for (size_t i = 0; i < paths->count; i++) {
        sv_token start = find_module(texts->items[i], top);
        if (start.kind == SV_END)
            continue;
        blank(start.text, closer_of(start, "module", "endmodule").text);
        bool has_own_folder = false;
        for (size_t k = 0; k < paths->count; k++)
            has_own_folder |= !is_beside(paths->items[k], paths->items[i]);
        for (size_t k = 0; has_own_folder && k < paths->count; k++)
            if (is_beside(paths->items[k], paths->items[i]))
                blank(texts->items[k], strchr(texts->items[k], 0));
    }
}

static void add_calls(sv_token token, const char *end, string_list *names) {
    for (sv_token next; token.kind != SV_END && token.text < end; token = next)
        if (sv_token_is(next = sv_next_token(token), "(") && token.kind == SV_WORD) {
            char *name = format_string("%.*s", (int)token.length, token.text);
            strings_add_once(names, name);
            free(name);
        }
}

static void find_constant_calls(const char *text, string_list *names) {
    for (sv_token token = sv_first_token(text); token.kind != SV_END;
         token = sv_next_token(token)) {
        sv_token next = sv_next_token(token);
        if (sv_token_among(token, "localparam parameter"))
            add_calls(next, skip_until(next, ";").text, names);
    }
}

// What it calls computes constants too.
static void blank_function(char *text, const char *name, string_list *names) {
    for (const char *at = text; (at = strstr(at, "function")); at++) {
        sv_token keyword = sv_first_token(at), token = keyword;
        if (!sv_token_is(keyword, "function") || (at > text && at[-1] == 'd'))
            continue;
        const char *head_end = skip_until(keyword, "( ;").text;
        while (token.kind != SV_END && sv_next_token(token).text < head_end)
            token = sv_next_token(token);
        const char *end = strstr(at, "endfunction");
        if (!end || !sv_token_is(token, name))
            continue;
        add_calls(sv_next_token(token), end, names);
        blank(at, end);
    }
}

void synthesizable_texts(const design_binding *binding, const source_texts *rtl,
                         string_list *texts) {
    string_list constant_functions = {0};
    strings_add_all(texts, &rtl->texts);
    for (size_t i = 0; i < texts->count; i++) {
        find_constant_calls(texts->items[i], &constant_functions);
        blank_translate_off(texts->items[i]);
        blank_directives(texts->items[i]);
        blank_checks(texts->items[i]);
    }
    for (size_t k = 0; k < constant_functions.count; k++)
        for (size_t i = 0; i < texts->count; i++)
            blank_function(texts->items[i], constant_functions.items[k], &constant_functions);
    if (binding->driver && binding_runs_testbench(binding))
        blank_testbench(binding->top, &rtl->paths, texts);
    strings_free(&constant_functions);
}
