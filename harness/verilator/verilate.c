#include "harness/verilator/verilate.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/files.h"
#include "harness/support/installation.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"
#include "harness/verilator/diagnosis.h"
#include "harness/verilator/port_list.h"

// Verilator expands $NAME in a path, and cannot carry the others through its preprocessor.
static bool check_path(const char *path, failure *why) {
    return !strpbrk(path, "$\"\\\n") ||
           fail(why, "%s: Verilator cannot take a path with $, \", \\ or a line break", path);
}

static bool add_path(string_list *arguments, const char *option, const char *path, failure *why) {
    strings_take(arguments, format_string("%s%s", option, path));
    return check_path(path, why);
}

static bool add_source(const recipe *plan, size_t index, const char *directory,
                       string_list *arguments, failure *why) {
    const source_file *file = plan->order.items[index].file;
    const char *text = NULL;
    for (size_t i = 0; i < plan->edits.copies.paths.count; i++)
        if (strcmp(plan->edits.copies.paths.items[i], file->path) == 0)
            text = plan->edits.copies.texts.items[i];
    if (!text)
        return add_path(arguments, "", file->path, why);
    char *copy = format_string("%s/%zu/%s", directory, index, path_name(file->path));
    bool added = directory_create_for(copy, why) && file_replace(copy, text, strlen(text), why) &&
                 add_path(arguments, "", copy, why);
    free(copy);
    return added;
}

static bool list_arguments(const recipe *plan, const char *directory, string_list *arguments,
                           failure *why) {
    strings_add_all(arguments, &plan->flags);
    strings_add(arguments, "--Mdir");
    bool listed = add_path(arguments, "", directory, why);
    strings_add_all(arguments, &plan->edits.packages);
    for (size_t i = 0; listed && i < plan->sources.include_directories.count; i++)
        listed = add_path(arguments, "-I", plan->sources.include_directories.items[i], why);
    for (size_t i = 0; listed && i < plan->order.count; i++)
        listed = plan->order.items[i].is_included || add_source(plan, i, directory, arguments, why);
    return listed;
}

// A backslash makes any character literal, also one that would start a comment.
static void append_escaped(byte_buffer *text, const char *argument) {
    for (char previous = 0; *argument; previous = *argument++) {
        if (strchr(" \t\"'\\*#", *argument) || (*argument == '/' && previous == '/'))
            buffer_append(text, "\\", 1);
        buffer_append(text, argument, 1);
    }
    buffer_append(text, "\n", 1);
}

// The `verilator` script hands its command line to a shell, so the arguments go in a file.
static bool write_arguments(const string_list *arguments, const char *path, failure *why) {
    byte_buffer text = {0};
    for (size_t i = 0; i < arguments->count; i++)
        append_escaped(&text, arguments->items[i]);
    bool written = file_replace(path, text.bytes, text.size, why);
    buffer_free(&text);
    return written;
}

static bool was_foreseen(const recipe *plan, const char *directory, const char *path) {
    const source_file *file = sources_find(&plan->sources, path);
    for (size_t i = 0; i < plan->order.count; i++)
        if (file == plan->order.items[i].file)
            return true;
    return !path_is_file(path) || starts_with(path, directory) ||
           starts_with(path, plan->tool.root) || starts_with(path_name(path), "verilator_bin") ||
           strings_contain(&plan->edits.packages, path);
}

// Verilator lists each file that it read as: S numbers "path"
static bool digest_unforeseen(const recipe *plan, const char *directory, digest *key,
                              failure *why) {
    char *path = path_join(directory, "Vdut__verFiles.dat");
    byte_buffer listing = {0};
    bool read = file_read(path, SIZE_MAX, &listing, why);
    for (char *rest = (char *)listing.bytes, *line; read && (line = strsep(&rest, "\n"));) {
        if (*line != 'S' || !ends_with(line, "\""))
            continue;
        line[strlen(line) - 1] = 0;
        const char *quote = strrchr(line, '"');
        if (quote && !was_foreseen(plan, directory, quote + 1))
            read = digest_file(key, quote + 1, why);
    }
    buffer_free(&listing);
    free(path);
    return read;
}

bool verilate(const recipe *plan, const char *directory, digest *key, failure *why) {
    // conda-forge's Verilator refuses --sc without these, though only its makefile would use them.
    setenv("SYSTEMC_INCLUDE", "/usr/include", 0);
    setenv("SYSTEMC_LIBDIR", "/usr/lib", 0);
    string_list arguments = {0}, command = {0};
    strings_add(&command, plan->tool.path);
    strings_add(&command, "-f");
    strings_take(&command, path_join(directory, "arguments.f"));
    char *output = NULL;
    bool done = list_arguments(plan, directory, &arguments, why) &&
                write_arguments(&arguments, command.items[2], why) &&
                tool_run(&command, &output, why);
    if (!done && output)
        diagnose_verilator(plan, output, why);
    free(output);
    strings_free(&arguments);
    strings_free(&command);
    return done && port_list_write(directory, why) && digest_unforeseen(plan, directory, key, why);
}
