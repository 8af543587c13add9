#include "harness/design/source_list.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/design/file_list.h"
#include "harness/design/list_options.h"
#include "harness/design/sv_tokens.h"
#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/text_file.h"

enum { MOST_LISTS = 1000, DEEPEST_LIST = 16 };

#define VERILOG_EXTENSIONS ".sv .v .svh .vh .vlt"
#define C_EXTENSIONS ".c .cc .cpp .cxx"
#define LINKED_EXTENSIONS ".a .o .so"

// One reading of all that the user named.
typedef struct {
    source_list *list;
    const design_binding *binding;
    bool is_verilators;
    // Verilator looks for a file in directories that a list names later. NULL while they are found.
    const source_list *earlier;
    unsigned lists_read;
    char *object_directory; // From which the paths in -CFLAGS and -LDFLAGS count.
    string_list c_flags, link_flags, skipped;
    failure *why;
} reading;

typedef struct list_place {
    const struct list_place *parent;
    const char *directory;
    bool is_relative; // Given with -F.
    bool is_binding;  // The words are a binding's "verilator_flags".
    unsigned depth;
} list_place;

bool path_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path_name(path), '.'), *at = extensions;
    while (dot && (at = strcasestr(at, dot)) && !strchr(" ", at[strlen(dot)]))
        at++;
    return dot && at;
}

// A list may have any name, and so may Verilog.
static bool is_list(const char *path) {
    if (path_has_extension(path, VERILOG_EXTENSIONS) || path_is_directory(path))
        return false;
    if (path_has_extension(path, ".f .vc .flist"))
        return true;
    byte_buffer storage = {0};
    const char *text = text_file_read(path, SOURCE_SIZE_LIMIT, &storage, &(failure){0});
    sv_token first = sv_first_token(text ? text : "`unreadable");
    bool is_verilog = first.kind == SV_DIRECTIVE;
    for (sv_token token = first; !is_verilog && token.kind != SV_END; token = sv_next_token(token))
        is_verilog = sv_token_among(token, "endmodule endpackage endinterface typedef localparam");
    buffer_free(&storage);
    return !is_verilog;
}

static char *existing(const char *directory, const char *name, const char *extension) {
    char *joined = path_join(directory, name), *named = format_string("%s%s", joined, extension);
    char *path = access(named, F_OK) == 0 ? path_absolute(named) : NULL;
    free(joined);
    free(named);
    return path;
}

static char *search_for(const source_list *list, const char *name) {
    char *path = NULL;
    for (size_t i = 0; !path && i <= list->search_directories.count; i++)
        for (size_t k = 0; !path && k < list->extensions.count; k++) {
            bool is_last = i == list->search_directories.count;
            path = existing(is_last ? "." : list->search_directories.items[i], name,
                            list->extensions.items[k]);
            if (path && !path_is_file(path)) {
                free(path);
                path = NULL;
            }
        }
    return path;
}

static char *beside_list(const list_place *place, const char *name) {
    char *path = NULL;
    for (; place && !path; place = place->parent)
        path = existing(place->directory, name, "");
    return path ? path : existing(".", name, "");
}

// NULL if there is no such file or directory.
static char *resolve(const reading *self, const list_place *place, const char *name,
                     bool is_source) {
    char *path = NULL;
    if (!self->is_verilators)
        path = beside_list(place, name);
    else if (!is_source || place->is_relative)
        path = existing(place->is_relative ? place->directory : ".", name, "");
    if (!path && is_source && self->earlier && !(self->is_verilators && place->is_relative))
        path = search_for(self->earlier, name);
    return path;
}

static void add_directory(reading *self, const list_place *place, const char *name,
                          bool has_modules) {
    char *path = resolve(self, place, name, false);
    path = path ? path : beside_list(place, name);
    // As under Verilator, one that does not exist is no error.
    if (path)
        strings_add_once(&self->list->search_directories, path);
    if (path && has_modules)
        strings_add_once(&self->list->module_directories, path);
    if (!path && strchr(name, '$'))
        strings_add_once(&self->skipped, name);
    free(path);
}

static bool read_list(reading *self, const char *path, list_place place);

static bool add_path(reading *self, const list_place *place, const char *path, option_kind kind) {
    if (kind == OPTION_LIBRARY)
        strings_add(&self->list->libraries, path);
    else if (kind == OPTION_PASSED && path_has_extension(path, C_EXTENSIONS))
        strings_add_once(&self->list->c_files, path);
    else if (kind == OPTION_PASSED && path_has_extension(path, LINKED_EXTENSIONS))
        strings_add(&self->link_flags, path);
    else if (kind == OPTION_PASSED && !is_list(path))
        strings_add(&self->list->paths, path);
    else
        return read_list(self, path,
                         (list_place){.parent = place,
                                      .is_relative = kind == OPTION_RELATIVE_LIST,
                                      .depth = place ? place->depth + 1 : 0});
    return true;
}

static bool add_named(reading *self, const list_place *place, const char *text, option_kind kind) {
    bool added = *text || fail(self->why, "a path is empty");
    char *name = expand_variables(text, &added, self->why);
    bool is_c = path_has_extension(name, C_EXTENSIONS " " LINKED_EXTENSIONS);
    bool is_source = !is_c && (kind == OPTION_PASSED || kind == OPTION_LIBRARY);
    char *path = added ? resolve(self, place, name, is_source) : NULL;
    // Verilator's makefile finds C files from the object directory, too.
    if (!path && is_c && !(path = beside_list(place, name)))
        path = existing(".", name + (starts_with(name, "../") ? 3 : 0), "");
    if (path)
        added = add_path(self, place, path, kind);
    else if (is_c)
        strings_add_once(&self->skipped, name);
    else if (added && (self->earlier || !is_source))
        added = fail(self->why, "%s%s%s: No such file or directory",
                     *name == '/' ? "" : place->directory, *name == '/' ? "" : "/", name);
    free(path);
    free(name);
    return added || is_c;
}

static void add_flag(reading *self, const char *prefix, const list_word *word) {
    strings_take(&self->list->flags, format_string("%s%s", prefix, word->text));
    char *quoted = expand_variables(word->quoted, &(bool){true}, &(failure){0});
    strings_take(&self->list->quoted_flags, format_string("%s%s", prefix, quoted));
    free(quoted);
}

// Adds each of +a+b+, unless the whole is the name of a directory.
static void add_parts(reading *self, const list_place *place, char *text, bool are_directories) {
    char *whole = are_directories ? beside_list(place, text) : NULL;
    for (char *part; (part = strsep(&text, whole ? "" : "+"));)
        if (*part && are_directories)
            add_directory(self, place, part, false);
        else if (*part)
            strings_add_once(&self->list->extensions, part);
    free(whole);
}

static bool is_passed(const reading *self, const list_place *place, option_kind kind) {
    const char *driver = self->binding->driver;
    if (kind == OPTION_TIMING) // The bundled drivers that make a clock keep no time.
        return binding_runs_testbench(self->binding) || (*driver == '/' && place->is_binding);
    return kind == OPTION_PASSED || (kind == OPTION_OURS && place->is_binding);
}

static bool add_option(reading *self, const list_place *place, const list_word *word,
                       list_option option) {
    if (option.kind == OPTION_LIST || option.kind == OPTION_RELATIVE_LIST ||
        option.kind == OPTION_LIBRARY)
        return add_named(self, place, option.value, option.kind);
    char *value = expand_variables(option.value, &(bool){true}, &(failure){0});
    if (option.kind == OPTION_MODULE_DIRECTORY) {
        add_directory(self, place, value, true);
    } else if (option.kind == OPTION_INCLUDE_DIRECTORY || option.kind == OPTION_EXTENSIONS) {
        add_parts(self, place, value, option.kind == OPTION_INCLUDE_DIRECTORY);
    } else if (option.kind == OPTION_DEFINE) {
        add_flag(self, "+define+", word + 1);
    } else if (option.kind == OPTION_C_FLAGS || option.kind == OPTION_LINK_FLAGS) {
        strings_add_words(option.kind == OPTION_C_FLAGS ? &self->c_flags : &self->link_flags,
                          value);
    } else if (option.kind == OPTION_OBJECT_DIRECTORY) {
        free(self->object_directory);
        self->object_directory = copy_string(value);
    } else if (is_passed(self, place, option.kind)) {
        for (size_t i = 0; i <= option.takes_next; i++)
            add_flag(self, "", word + i);
    } else {
        strings_take(&self->skipped,
                     format_string("%s%s%s", word->text, option.takes_next ? " " : "",
                                   option.takes_next ? option.value : ""));
    }
    free(value);
    return true;
}

static bool add_words(reading *self, const list_place *place, list_words *words, const char *name) {
    for (size_t i = 0; i < words->count; i++) {
        list_word *word = &words->items[i];
        if (*word->text == '$') { // It may stand for an option.
            char *expanded = expand_variables(word->text, &(bool){true}, &(failure){0});
            free(word->text);
            word->text = expanded;
        }
        bool added;
        if (*word->text == '-' || *word->text == '+') {
            list_option option =
                list_option_classify(word->text, i + 1 < words->count ? word[1].text : NULL);
            added = option.value ? add_option(self, place, word, option)
                                 : fail(self->why, "%s needs a value", word->text);
            i += option.takes_next;
        } else {
            added = add_named(self, place, word->text, OPTION_PASSED);
        }
        if (!added)
            return place->depth < 2 &&
                   fail(self->why, "%s:%u: %s", name, word->line, self->why->message);
    }
    return true;
}

static bool read_list(reading *self, const char *path, list_place place) {
    if (place.depth > DEEPEST_LIST || ++self->lists_read > MOST_LISTS)
        return fail(self->why, "past the limit of %d lists, %d deep; does one include itself?",
                    MOST_LISTS, DEEPEST_LIST);
    char *directory = path_directory(path);
    place.directory = directory;
    list_words words = {0};
    bool valid = list_words_read(&words, path, self->why) && add_words(self, &place, &words, path);
    list_words_free(&words);
    free(directory);
    return valid;
}

// A checkout stands for the binding's paths within it. Revisions differ, so any two mark one.
static bool add_given(reading *self, const char *given) {
    const string_list *parts = &self->binding->checkout_sources;
    string_list paths = {0};
    for (size_t i = 0; i < parts->count; i++) {
        char *path = existing(given, parts->items[i], "");
        if (path)
            strings_take(&paths, path);
    }
    if (paths.count < 2) {
        strings_free(&paths);
        strings_take(&paths, path_absolute(given));
    }
    bool added = true;
    for (size_t i = 0; added && i < paths.count; i++)
        added = add_path(self, NULL, paths.items[i], OPTION_PASSED);
    strings_free(&paths);
    return added;
}

// A path in these flags counts from Verilator's object directory, which need not exist yet.
static char *anchor_tool_path(const reading *self, const char *base, const char *name) {
    const char *objects = self->object_directory ? self->object_directory : "obj_dir";
    char *directory = path_join(base, objects), *path = existing(directory, name, "");
    for (; !path && starts_with(name, "../"); path = existing(directory, name, "")) {
        char *above = path_directory(directory);
        free(directory);
        directory = above;
        name += 3;
    }
    free(directory);
    return path ? path : existing(base, strcmp(name, "..") == 0 ? "." : name, "");
}

static void anchor_tool_flags(const reading *self, const char *base, const string_list *words,
                              string_list *anchored) {
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        int lead = starts_with(word, "-I") || starts_with(word, "-L") ? 2 : 0;
        bool is_path = word[lead] && (lead || *word != '-');
        char *path = is_path ? anchor_tool_path(self, base, word + lead) : NULL;
        path = path || !is_path ? path : anchor_tool_path(self, ".", word + lead);
        char *quoted = path ? shell_word(path) : NULL;
        strings_take(anchored, format_string("%.*s%s", lead, word, quoted ? quoted : word + lead));
        free(quoted);
        free(path);
    }
}

static void note_skipped(reading *self) {
    byte_buffer note = {0};
    for (size_t i = 0; i < self->skipped.count; i++)
        buffer_print(&note, "%s%s", i ? ", " : "", self->skipped.items[i]);
    if (note.size)
        strings_take(&self->list->notes, format_string("skipped in the source list: %.*s",
                                                       (int)note.size, (char *)note.bytes));
    buffer_free(&note);
}

static bool read_once(reading self, const string_list *given) {
    strings_add(&self.list->extensions, "");
    strings_add_words(&self.list->extensions, ".v .sv");
    strings_add_all(&self.list->last_resort, &self.binding->checkout_last_resort);
    bool valid = true;
    for (size_t i = 0; valid && i < given->count; i++)
        valid = add_given(&self, given->items[i]);
    list_words words = {0};
    const string_list *flags = &self.binding->verilator_flags;
    for (size_t i = 0; i < flags->count; i++)
        list_words_add(&words, flags->items[i], flags->items[i], (unsigned)i + 1);
    valid = valid && add_words(&self, &(list_place){.directory = ".", .is_binding = true}, &words,
                               "\"verilator_flags\"");
    char *base = self.is_verilators ? copy_string(".") : path_directory(given->items[0]);
    anchor_tool_flags(&self, base, &self.c_flags, &self.list->c_flags);
    anchor_tool_flags(&self, base, &self.link_flags, &self.list->link_flags);
    note_skipped(&self);
    free(base);
    list_words_free(&words);
    free(self.object_directory);
    strings_free(&self.c_flags);
    strings_free(&self.link_flags);
    strings_free(&self.skipped);
    return valid;
}

static bool read_all(source_list *list, reading how, const string_list *given) {
    source_list earlier = {0};
    how.list = &earlier;
    read_once(how, given);
    how.list = list;
    how.earlier = &earlier;
    source_list_free(list);
    bool valid = read_once(how, given);
    source_list_free(&earlier);
    return valid;
}

// The index of the first that differ, or SIZE_MAX.
static size_t first_difference(const string_list *a, const string_list *b) {
    for (size_t i = 0; i < a->count || i < b->count; i++) {
        struct stat left = {0}, right = {0};
        if (i == a->count || i == b->count ||
            stat(a->items[i], &left) != stat(b->items[i], &right) || left.st_ino != right.st_ino ||
            left.st_dev != right.st_dev)
            return i;
    }
    return SIZE_MAX;
}

bool source_list_read(source_list *listed, source_list *relaxed, const design_options *options,
                      const design_binding *binding, failure *why) {
    const string_list given = options->rtl_count ? (string_list){.items = (char **)options->rtl,
                                                                 .count = options->rtl_count}
                                                 : binding->sources;
    if (!given.count)
        return fail(why, "--dut %s checks your own RTL: name it with --rtl", options->dut);
    reading beside = {.binding = binding, .why = why};
    // A binding's lists mean the same from any working directory.
    reading verilators = {.binding = binding, .is_verilators = true, .why = &(failure){0}};
    bool is_relaxed = read_all(relaxed, beside, &given);
    if (!options->rtl_count || !read_all(listed, verilators, &given))
        return is_relaxed && read_all(listed, beside, &given);
    size_t other = first_difference(&listed->paths, &relaxed->paths);
    if (is_relaxed && other == SIZE_MAX &&
        first_difference(&listed->libraries, &relaxed->libraries) == SIZE_MAX)
        return true;
    if (is_relaxed && other < listed->paths.count && other < relaxed->paths.count)
        strings_take(&listed->notes,
                     format_string("as under `verilator -f`, the list means %s, not %s",
                                   listed->paths.items[other], relaxed->paths.items[other]));
    return read_all(relaxed, verilators, &given);
}

void source_list_free(source_list *list) {
    string_list *parts[] = {
        &list->paths,      &list->libraries,  &list->search_directories, &list->module_directories,
        &list->extensions, &list->flags,      &list->quoted_flags,       &list->c_files,
        &list->c_flags,    &list->link_flags, &list->last_resort,        &list->notes};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        strings_free(parts[i]);
}
