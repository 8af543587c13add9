#include "harness/design/source_set.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/design/sv_tokens.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"

enum { SOURCE_COUNT_LIMIT = 20000 };

static void add_name(json_t *names, sv_token name) {
    if (!json_object_getn(names, name.text, name.length))
        json_object_setn_nocheck(names, name.text, name.length, json_true());
}

static void index_directive(source_file *file, sv_token directive, sv_token next) {
    if (sv_token_is(directive, "`include") && next.kind == SV_STRING && next.length > 2) {
        strings_take(&file->includes, format_string("%.*s", (int)next.length - 2, next.text + 1));
    } else if (sv_token_is(directive, "`define")) {
        char *macro = format_string("`%.*s", (int)next.length, next.text);
        json_object_set_nocheck(file->declared, macro, json_true());
        free(macro);
    } else {
        add_name(file->mentioned, directive);
        add_name(file->needed_first, directive);
    }
}

static void index_word(source_file *file, sv_token before, sv_token word, sv_token next) {
    if (sv_token_among(word, "module macromodule package interface program primitive") &&
        !sv_token_among(before, "virtual extern ( ,")) {
        add_name(file->declared,
                 sv_token_among(next, "automatic static") ? sv_next_token(next) : next);
        file->has_design_units = true;
    } else if (!sv_token_is(before, ".")) {
        add_name(file->mentioned, word);
        if (sv_token_is(next, "::"))
            add_name(file->needed_first, word);
    }
}

static void index_names(source_file *file) {
    file->declared = json_object();
    file->mentioned = json_object();
    file->needed_first = json_object();
    file->bound_to = json_object();
    bool in_module = false;
    sv_token before = sv_first_token(""), token = sv_first_token(file->text);
    while (token.kind != SV_END) {
        sv_token next = sv_next_token(token);
        if (token.kind == SV_DIRECTIVE)
            index_directive(file, token, next);
        else if (token.kind == SV_WORD)
            index_word(file, before, token, next);
        in_module = sv_token_is(token, "module") || (in_module && !sv_token_is(token, "endmodule"));
        if (sv_token_is(token, "bind") && !in_module)
            add_name(file->bound_to, next);
        before = token;
        token = next;
    }
}

// A link keeps its own name and place, where its includes are looked for.
static char *tidy_path(const char *path) {
    char *directory = path_directory(path), *real = realpath(directory, NULL);
    char *tidy = path_join(real ? real : directory, path_name(path));
    free(directory);
    free(real);
    return tidy;
}

static void append_source(source_set *set, source_file *file) {
    if (!set->index_by_path)
        set->index_by_path = json_object();
    char *real = realpath(file->path, NULL);
    json_object_set_new_nocheck(set->index_by_path, real, json_integer((json_int_t)set->count));
    free(real);
    set->files = reserve_array(set->files, &set->capacity, set->count + 1, sizeof(source_file *));
    set->files[set->count++] = file;
}

static source_file *read_source(source_set *set, const char *path, failure *why) {
    if (set->count == SOURCE_COUNT_LIMIT) {
        fail(why, "%s: past the limit of %d source files", path, SOURCE_COUNT_LIMIT);
        return NULL;
    }
    byte_buffer contents = {0};
    if (!file_read(path, SOURCE_SIZE_LIMIT, &contents, why))
        return NULL;
    source_file *file = allocate_zeroed(1, sizeof *file);
    file->path = tidy_path(path);
    file->text = (char *)contents.bytes;
    digest_bytes(&file->contents, contents.bytes, contents.size);
    index_names(file);
    append_source(set, file);
    return file;
}

source_file *sources_find(const source_set *set, const char *path) {
    char *real = realpath(path, NULL);
    const json_t *index = json_object_get(set->index_by_path, real);
    free(real);
    return index ? set->files[json_integer_value(index)] : NULL;
}

source_file *sources_add_file(source_set *set, const char *path, source_origin origin,
                              failure *why) {
    source_file *file = sources_find(set, path);
    if (!file)
        file = read_source(set, path, why);
    if (file && origin > file->origin)
        file->origin = origin;
    return file;
}

static bool is_source(const char *path, const source_list *list) {
    bool is_listed = false;
    for (size_t i = 1; i < list->extensions.count; i++)
        is_listed |= ends_with(path, list->extensions.items[i]);
    return (is_listed || path_has_extension(path, ".sv .v .svh .vh")) && path_is_file(path);
}

static source_origin origin_below(const char *path, source_origin origin, const source_list *list) {
    for (size_t i = 0; i < list->last_resort.count; i++)
        if (path_ends_with(path, list->last_resort.items[i]))
            return ORIGIN_LAST_RESORT;
    return origin < ORIGIN_FOUND ? origin : ORIGIN_FOUND;
}

bool sources_add_directory(source_set *set, const char *path, source_origin origin,
                           const source_list *list, failure *why) {
    string_list entries = {0};
    bool added = paths_in(path, &entries, why);
    for (size_t i = 0; added && i < entries.count; i++) {
        const char *entry = entries.items[i];
        // Links to directories are not followed, since they may form a circle.
        struct stat status;
        if (lstat(entry, &status) == 0 && S_ISDIR(status.st_mode))
            added = sources_add_directory(set, entry, origin_below(entry, origin, list), list, why);
        else if (is_source(entry, list))
            added = sources_add_file(set, entry, origin, why);
    }
    strings_free(&entries);
    return added;
}

void sources_free(source_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        source_file *file = set->files[i];
        free(file->path);
        free(file->text);
        json_decref(file->declared);
        json_decref(file->mentioned);
        json_decref(file->needed_first);
        json_decref(file->bound_to);
        strings_free(&file->includes);
        free(file);
    }
    free(set->files);
    json_decref(set->index_by_path);
}
