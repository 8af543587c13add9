#include "harness/design/file_list.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/paths.h"
#include "harness/support/text_file.h"

enum { LIST_SIZE_LIMIT = 4 << 20, MOST_LISTS = 1000, DEEPEST_LIST = 16 };

typedef struct list_reader {
    source_set *set;
    const struct list_reader *parent;
    unsigned *lists_read, depth;
    char *directory;
    const char *at;
    unsigned line;
    failure *why;
} list_reader;

static void skip_to(list_reader *reader, const char *end) {
    for (; reader->at < end; reader->at++)
        reader->line += *reader->at == '\n';
}

// True if a word follows.
static bool skip_blank(list_reader *reader) {
    for (;;) {
        const char *at = reader->at;
        if (isspace((unsigned char)*at) || (*at == '\\' && isspace((unsigned char)at[1]))) {
            skip_to(reader, at + 1);
        } else if (*at == '#' || starts_with(at, "//")) {
            skip_to(reader, at + strcspn(at, "\r\n"));
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            skip_to(reader, end ? end + 2 : strchr(at, 0));
        } else {
            return *at;
        }
    }
}

// $NAME, ${NAME} or $(NAME).
static bool expand_variable(list_reader *reader, byte_buffer *word) {
    bool bracketed = reader->at[1] == '{' || reader->at[1] == '(';
    const char *start = reader->at + 1 + bracketed, *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (bracketed && *end != '}' && *end != ')')
        return fail(reader->why, "a variable's bracket is not closed");
    char *name = format_string("%.*s", (int)(end - start), start);
    const char *value = getenv(name);
    if (value)
        buffer_append(word, value, strlen(value));
    else
        fail(reader->why, "the environment variable '%s' is not set", name);
    free(name);
    reader->at = end + bracketed;
    return value;
}

// Quotes around a whole word hold its spaces together. Those within one, as in +define+A="b", stay.
static char *read_word(list_reader *reader) {
    byte_buffer word = {0};
    bool whole_is_quoted = *reader->at == '"', quoted = false, valid = true;
    while (valid && *reader->at && *reader->at != '\n' &&
           (quoted || !isspace((unsigned char)*reader->at))) {
        if (*reader->at == '$') {
            valid = expand_variable(reader, &word);
            continue;
        }
        quoted ^= *reader->at == '"';
        if (*reader->at != '"' || !whole_is_quoted)
            buffer_append(&word, reader->at, 1);
        reader->at++;
    }
    buffer_append(&word, "", 1);
    if (valid && (!quoted || fail(reader->why, "a quote is not closed")))
        return (char *)word.bytes;
    buffer_free(&word);
    return NULL;
}

// Tools differ on what a path is relative to: try the list, those that include it, then here.
static char *resolve(const list_reader *reader, const char *name) {
    for (const list_reader *list = reader; list; list = list->parent) {
        char *path = path_join(list->directory, name);
        if (access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return access(name, F_OK) == 0 ? path_absolute(name) : path_join(reader->directory, name);
}

static bool read_list(list_reader reader, const char *path);

static bool add_nested_list(list_reader *reader, const char *path) {
    if (reader->depth == DEEPEST_LIST || ++*reader->lists_read > MOST_LISTS)
        return fail(reader->why, "past the limit of %d lists, %d deep; does one include itself?",
                    MOST_LISTS, DEEPEST_LIST);
    list_reader nested = *reader;
    nested.parent = reader;
    nested.depth++;
    return read_list(nested, path);
}

// `option` is what came before the path, or "".
static bool add_path(list_reader *reader, const char *option, const char *name) {
    char *path = resolve(reader, name);
    bool added = true;
    if (strcasecmp(option, "-f") == 0 || ends_with(path, ".f"))
        added = add_nested_list(reader, path);
    else if (strcmp(option, "-v") == 0)
        added = sources_add_file(reader->set, path, ORIGIN_FOUND, reader->why);
    else if (strcmp(option, "-I") != 0)
        added = sources_add(reader->set, path, reader->why);
    if (strcmp(option, "-I") == 0 || strcmp(option, "-y") == 0)
        strings_add_once(&reader->set->include_directories, path);
    free(path);
    return added;
}

static bool is_among(const char *word, const char *words) {
    string_list list = {0};
    strings_add_words(&list, words);
    bool found = strings_contain(&list, word);
    strings_free(&list);
    return found;
}

static bool add_option_with_value(list_reader *reader, const char *option) {
    if (!skip_blank(reader))
        return fail(reader->why, "%s needs a value", option);
    char *value = read_word(reader);
    bool added = value && (!is_among(option, "-f -F -v -y") || add_path(reader, option, value));
    free(value);
    return added;
}

static bool add_word(list_reader *reader, char *word) {
    if (is_among(word, "-f -F -v -y --top-module -top-module --top -top --timescale -timescale"))
        return add_option_with_value(reader, word);
    if (starts_with(word, "+incdir+")) {
        for (char *rest = word + strlen("+incdir+"), *name; (name = strsep(&rest, "+"));)
            if (*name)
                add_path(reader, "-I", name);
        return true;
    }
    if (starts_with(word, "-I"))
        return add_path(reader, "-I", word + 2);
    if (starts_with(word, "+define+") || starts_with(word, "-D") || starts_with(word, "-U") ||
        starts_with(word, "-G")) {
        strings_add(&reader->set->flags, word);
        return true;
    }
    // The top, the warnings and the C++ main are the binding's to choose.
    if (starts_with(word, "+libext+") || starts_with(word, "-W") || ends_with(word, ".cpp") ||
        is_among(word, "-sv -sverilog --timing"))
        return true;
    if (*word == '-' || *word == '+')
        return fail(reader->why, "'%s' is not read from a list; put it in a binding's %s", word,
                    "\"verilator_flags\"");
    return *word ? add_path(reader, "", word) : fail(reader->why, "a path is empty");
}

static bool read_list(list_reader reader, const char *path) {
    byte_buffer contents = {0};
    reader.at = text_file_read(path, LIST_SIZE_LIMIT, &contents, reader.why);
    reader.line = 1;
    reader.directory = path_directory(path);
    bool valid = reader.at;
    while (valid && skip_blank(&reader)) {
        char *word = read_word(&reader);
        valid = word && add_word(&reader, word);
        free(word);
    }
    if (!valid && reader.at && reader.depth < 2)
        fail(reader.why, "%s:%u: %s", path, reader.line, reader.why->message);
    free(reader.directory);
    buffer_free(&contents);
    return valid;
}

bool file_list_read(source_set *set, const char *path, failure *why) {
    return read_list((list_reader){.set = set, .lists_read = &(unsigned){0}, .why = why}, path);
}
