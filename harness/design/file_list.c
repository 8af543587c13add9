#include "harness/design/file_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/string_list.h"
#include "harness/support/text_file.h"

enum { LIST_SIZE_LIMIT = 16 << 20 };

static const char *skip_blank(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at) || (*at == '\\' && isspace((unsigned char)at[1]))) {
            at++;
        } else if (*at == '#' || starts_with(at, "//")) {
            at += strcspn(at, "\r\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, 0);
        } else {
            return at;
        }
    }
}

static bool ends_word(const char *at) {
    return isspace((unsigned char)*at) || starts_with(at, "/*") ||
           (*at == '\\' && strchr("\r\n", at[1]));
}

// Returns the word's end, or NULL if a quote is not closed. '"a"' is Verilator's way to write "a".
static const char *read_word(const char *at, byte_buffer *text, byte_buffer *quoted) {
    bool keeps_quotes = *at != '"';
    char quote = 0;
    for (; *at && (quote || !ends_word(at)); at++) {
        if (quote ? *at == quote : *at == '"' || starts_with(at, "'\"")) {
            quote = (char)(quote ? 0 : *at);
            buffer_append(quoted, at, *at == '"' && keeps_quotes);
            continue;
        }
        at += *at == '\\' && quote != '\'' && at[1];
        const char *character = strchr("\r\n", *at) ? " " : at;
        buffer_append(text, character, 1);
        buffer_append(quoted, character, 1);
    }
    buffer_append(text, "", 1);
    buffer_append(quoted, "", 1);
    return quote ? NULL : at;
}

bool list_words_read(list_words *words, const char *path, failure *why) {
    byte_buffer contents = {0}, text = {0}, quoted = {0};
    const char *at = text_file_read(path, LIST_SIZE_LIMIT, &contents, why), *counted = at;
    for (unsigned line = 1; at && *(at = skip_blank(at)); text.size = quoted.size = 0) {
        for (; counted < at; counted++)
            line += *counted == '\n';
        if ((at = read_word(at, &text, &quoted)))
            list_words_add(words, (char *)text.bytes, (char *)quoted.bytes, line);
        else
            fail(why, "%s:%u: a quote is not closed", path, line);
    }
    bool is_whole = at;
    buffer_free(&contents);
    buffer_free(&text);
    buffer_free(&quoted);
    return is_whole;
}

void list_words_add(list_words *words, const char *text, const char *quoted, unsigned line) {
    words->items =
        reserve_array(words->items, &words->capacity, words->count + 1, sizeof *words->items);
    words->items[words->count++] = (list_word){copy_string(text), copy_string(quoted), line};
}

void list_words_free(list_words *words) {
    for (size_t i = 0; i < words->count; i++) {
        free(words->items[i].text);
        free(words->items[i].quoted);
    }
    free(words->items);
}

char *expand_variables(const char *text, bool *complete, failure *why) {
    byte_buffer expanded = {0};
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        bool bracketed = dollar[1] == '{' || dollar[1] == '(';
        const char *start = dollar + 1 + bracketed, *end = start;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        bool is_closed = !bracketed || *end == '}' || *end == ')';
        char *name = format_string("%.*s", (int)(end - start), start);
        const char *value = is_closed ? getenv(name) : NULL;
        if (!value)
            *complete = is_closed ? fail(why, "the environment variable '%s' is not set", name)
                                  : fail(why, "a variable's bracket is not closed");
        buffer_print(&expanded, "%.*s%s", (int)(dollar - text), text, value ? value : "$");
        text = value ? end + bracketed : dollar + 1;
        free(name);
    }
    buffer_append(&expanded, text, strlen(text) + 1);
    return (char *)expanded.bytes;
}
