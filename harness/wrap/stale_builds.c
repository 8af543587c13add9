#include "harness/wrap/stale_builds.h"

#include <fts.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/files.h"
#include "harness/support/paths.h"

enum { MOST_TEXT_BYTES = 1 << 28 };

// Verilator leaves this record of its command and sources in every output directory.
static const char record_ending[] = "__verFiles.dat";

// Empty if it cannot be read.
static char *read_text(const char *path) {
    byte_buffer text = {0};
    if (file_read(path, MOST_TEXT_BYTES, &text, &(failure){0}))
        return (char *)text.bytes;
    buffer_free(&text);
    return copy_string("");
}

// The record does not say where Verilator ran, which is nearly always above its output. A source
// that cannot be found may hold the module.
static bool may_define(const char *source, const char *directory, const regex_t *definition) {
    char *base = copy_string(directory), *path = path_join(base, source);
    for (char *slash; !path_is_file(path) && (slash = strrchr(base, '/'));) {
        *slash = 0;
        free(path);
        path = format_string("%s/%s", base, source);
    }
    char *text = read_text(path);
    bool defines = !path_is_file(path) || regexec(definition, text, 0, NULL, 0) == 0;
    free(text);
    free(path);
    free(base);
    return defines;
}

// A source's line starts with S, and ends with its path in quotes.
static bool is_stale(const shim *probes, char *record, const char *directory,
                     const regex_t *definition) {
    if (strstr(record, probes->stamp) ||
        (strstr(record, PROBE_PACKAGE) && !strstr(record, STAMP_PREFIX)))
        return false;
    for (char *line; (line = strsep(&record, "\n"));) {
        if (*line != 'S' || !ends_with(line, "\""))
            continue;
        line[strlen(line) - 1] = 0;
        const char *quote = strrchr(line, '"');
        if (quote && !strstr(quote, "verilator_bin") &&
            may_define(quote + 1, directory, definition))
            return true;
    }
    return false;
}

static char *aside_name(const char *path) {
    return format_string("%s.without-probes", path);
}

// Takes `path`.
static void set_aside(char *path, string_list *files) {
    char *aside = aside_name(path);
    // One that a killed run left aside is ours to put back, too.
    if (path_is_file(path) ? rename(path, aside) == 0 : path_is_file(aside))
        strings_add_once(files, path);
    free(aside);
    free(path);
}

// The makefile's default goal is the executable.
static void set_build_aside(const char *record_path, const char *directory, string_list *files) {
    static const char goal[] = "\ndefault: ";
    char *makefile = format_string("%.*s.mk", (int)(strlen(record_path) - strlen(record_ending)),
                                   record_path),
         *aside = aside_name(makefile),
         *text = read_text(path_is_file(makefile) ? makefile : aside), *name = strstr(text, goal);
    if (name) {
        name += strlen(goal);
        name[strcspn(name, "\n")] = 0;
        set_aside(path_join(directory, name), files);
    }
    set_aside(makefile, files);
    free(aside);
    free(text);
}

// As in `make -C DIR`, `pytest DIR` and `SIM_BUILD=DIR`.
static string_list search_roots(char **command) {
    string_list roots = {0};
    strings_take(&roots, path_absolute("."));
    for (char **word = command; *word; word++) {
        const char *path = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        char *root = *path && path_is_directory(path) ? realpath(path, NULL) : NULL;
        if (root && strcmp(root, "/") != 0)
            strings_add_once(&roots, root);
        free(root);
    }
    return roots;
}

string_list stale_builds_set_aside(const shim *probes, char **command) {
    string_list files = {0}, roots = search_roots(command);
    char *pattern = format_string("\\<module[[:space:]]+((automatic|static)[[:space:]]+)?%s\\>",
                                  probes->modules.items[0]);
    regex_t definition;
    bool has_pattern = regcomp(&definition, pattern, REG_EXTENDED | REG_NOSUB) == 0;
    FTS *walk =
        has_pattern
            ? fts_open(roots.items,
                       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL)
            : NULL;
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        if (!ends_with(entry->fts_name, record_ending))
            continue;
        char *record = read_text(entry->fts_path), *directory = path_directory(entry->fts_path);
        if (is_stale(probes, record, directory, &definition))
            set_build_aside(entry->fts_path, directory, &files);
        free(directory);
        free(record);
    }
    if (walk)
        fts_close(walk);
    if (has_pattern)
        regfree(&definition);
    free(pattern);
    strings_free(&roots);
    return files;
}

size_t stale_builds_restore(string_list *files) {
    size_t restored = 0;
    for (size_t i = 0; i < files->count; i++) {
        char *aside = aside_name(files->items[i]);
        if (path_is_file(files->items[i]))
            unlink(aside);
        else
            restored += rename(aside, files->items[i]) == 0;
        free(aside);
    }
    strings_free(files);
    return restored;
}
