#include "harness/verilator/verilate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/support/files.h"
#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/tool_process.h"
#include "harness/verilator/always_blocks.h"
#include "harness/verilator/port_list.h"

enum { FIRST_UNROLL_COUNT = 64, MOST_UNROLLED = 1 << 18 };

// Verilator expands $NAME in a path, and cannot carry the others through its preprocessor.
static bool add_path(string_list *arguments, const char *option, const char *path, failure *why) {
    if (*option)
        strings_add(arguments, option);
    strings_add(arguments, path);
    return !strpbrk(path, "$\"\\\n") ||
           fail(why, "%s: Verilator cannot take a path with $, \", \\ or a line break", path);
}

static bool add_copy(byte_buffer *cases, const char *directory, const char *path, const char *text,
                     failure *why) {
    char *copy = format_string("%s/copy%zu", directory, cases->size);
    char *from = shell_word(path), *to = shell_word(copy);
    buffer_print(cases, "[ \"$file\" -ef %s ] && file=%s\n", from, to);
    bool written = file_replace(copy, text, strlen(text), why);
    free(copy);
    free(from);
    free(to);
    return written;
}

static const char *edited_text(const source_texts *copies, const char *path) {
    for (size_t i = 0; i < copies->paths.count; i++)
        if (strcmp(copies->paths.items[i], path) == 0)
            return copies->texts.items[i];
    return NULL;
}

static bool add_copies(const recipe *plan, const char *directory, byte_buffer *cases,
                       failure *why) {
    bool added = true;
    const source_texts *copies = &plan->request->edits.copies;
    for (size_t i = 0; added && plan->how != ARRANGE_AS_LISTED && i < plan->order.count; i++) {
        const source_file *file = plan->order.files[i];
        const char *edited = edited_text(copies, file->path);
        char *pinned = sources_pin_includes(&plan->order, file, edited ? edited : file->text);
        added = !pinned || add_copy(cases, directory, file->path, pinned, why);
        free(pinned);
    }
    for (size_t i = 0; added && i < copies->paths.count; i++)
        added = add_copy(cases, directory, copies->paths.items[i], copies->texts.items[i], why);
    return added;
}

// Verilator gets an edited file's text through its --pipe-filter. So any file that it reads can be
// edited, however it was found, and messages still name the original.
static bool add_filter(const recipe *plan, const char *directory, string_list *arguments,
                       failure *why) {
    byte_buffer cases = {0}, script = {0};
    bool added = add_copies(plan, directory, &cases, why);
    if (added && cases.size) {
        buffer_print(&script,
                     "while read -r request; do\n"
                     "file=${request#*\\\"} && file=${file%%\\\"}\n"
                     "%.*s"
                     "echo \"Content-Length: $(wc -c <\"$file\")\" && cat <\"$file\"\n"
                     "done\n",
                     (int)cases.size, (char *)cases.bytes);
        char *path = path_join(directory, "filter.sh"), *word = shell_word(path);
        added = file_replace_with_buffer(path, &script, why);
        strings_add(arguments, "--pipe-filter");
        strings_take(arguments, format_string("exec sh %s", word));
        free(word);
        free(path);
    }
    buffer_free(&cases);
    return added;
}

static bool list_arguments(const recipe *plan, const char *directory, string_list *arguments,
                           failure *why) {
    const source_order *order = &plan->order;
    strings_add_all(arguments, &plan->flags);
    strings_add_all(arguments, &plan->request->edits.packages);
    if (plan->how != ARRANGE_AS_LISTED)
        strings_add(arguments, "--relative-includes");
    bool listed = add_path(arguments, "--Mdir", directory, why);
    for (size_t i = 0; listed && i < order->search_directories.count; i++)
        listed = add_path(arguments, "-y", order->search_directories.items[i], why);
    for (size_t i = 0; listed && i < order->count; i++) {
        const source_file *file = order->files[i];
        listed =
            file->is_included || add_path(arguments, file->is_library ? "-v" : "", file->path, why);
    }
    return listed && add_filter(plan, directory, arguments, why);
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
static bool run(const recipe *plan, const char *directory, const string_list *arguments,
                char **output, failure *why) {
    byte_buffer text = {0};
    for (size_t i = 0; i < arguments->count; i++)
        append_escaped(&text, arguments->items[i]);
    string_list command = {0};
    strings_add(&command, plan->request->tool.path);
    strings_add(&command, "-f");
    strings_take(&command, path_join(directory, "arguments.f"));
    tool_process tool;
    free(*output);
    *output = NULL;
    bool done = file_replace_with_buffer(command.items[2], &text, why) &&
                tool_start(&tool, &command, why) && tool_finish(&tool, output);
    strings_free(&command);
    return done;
}

// Changes the arguments if that may cure what Verilator printed.
static bool amend(string_list *arguments, const char *output, unsigned *unroll_count) {
    // A list may switch off a warning that this Verilator does not have yet.
    static const char unknown[] = "Unknown warning specified: ";
    bool amended = false;
    for (const char *at = output; (at = strstr(at, unknown));) {
        at += strlen(unknown);
        for (size_t i = 0; i < arguments->count; i++)
            if (starts_with(arguments->items[i], "-Wno-") && starts_with(at, arguments->items[i]) &&
                strchr(". \n", at[strlen(arguments->items[i])])) {
                *arguments->items[i] = 0;
                amended = true;
            }
    }
    // Verilator 5.006 takes `a[i] <= 0` only in a loop that it unrolls. Unrolling every long loop
    // would slow down the build of other designs.
    if (amended || !strstr(output, "%Error-BLKLOOPINIT") || *unroll_count >= MOST_UNROLLED)
        return amended;
    *unroll_count *= 8;
    strings_add_words(arguments, "--unroll-stmts 100000000 --unroll-count");
    strings_take(arguments, format_string("%u", *unroll_count));
    return true;
}

bool verilate(const recipe *plan, const char *directory, char **output, failure *why) {
    string_list arguments = {0};
    unsigned unroll_count = FIRST_UNROLL_COUNT;
    bool done = list_arguments(plan, directory, &arguments, why);
    while (done && !run(plan, directory, &arguments, output, why))
        done = *output && amend(&arguments, *output, &unroll_count);
    strings_free(&arguments);
    return done;
}

static bool is_ours(const recipe *plan, const char *directory, const char *path) {
    return starts_with(path, directory) || starts_with(path_name(path), "verilator_bin") ||
           starts_with(path_name(path), "verilated_std") ||
           strings_contain(&plan->request->edits.packages, path);
}

// Verilator lists each file, as it was when opened, in a line: S size inode ctime nanoseconds ...
// "path". This gives the path, or NULL.
static char *listed_path(char *line, bool *is_changed) {
    if (*line != 'S' || !ends_with(line, "\""))
        return NULL;
    line[strlen(line) - 1] = 0;
    char *quote = strrchr(line, '"'), *at = line + 1;
    struct stat now;
    if (!quote || stat(quote + 1, &now) != 0 || !S_ISREG(now.st_mode))
        return NULL;
    long long size = strtoll(at, &at, 10);
    strtoull(at, &at, 10);
    long long seconds = strtoll(at, &at, 10), nanoseconds = strtoll(at, &at, 10);
    *is_changed = size != now.st_size || seconds != now.st_ctim.tv_sec ||
                  (nanoseconds && nanoseconds != now.st_ctim.tv_nsec);
    return quote + 1;
}

// With `looked_up`, lists the files that the recipe did not foresee.
static bool scan_listing(const recipe *plan, const char *directory, string_list *looked_up,
                         char **changed, failure *why) {
    char *path = path_join(directory, "Vdut__verFiles.dat");
    byte_buffer listing = {0};
    bool read = file_read(path, SIZE_MAX, &listing, why);
    for (char *rest = (char *)listing.bytes, *line; read && (line = strsep(&rest, "\n"));) {
        bool is_changed = false;
        const char *source = listed_path(line, &is_changed);
        if (!source || is_ours(plan, directory, source))
            continue;
        const source_file *file = sources_find(&plan->order.set, source);
        if (looked_up && (!file || !file->is_placed))
            strings_add(looked_up, source);
        if (is_changed && !*changed)
            *changed = copy_string(source);
    }
    buffer_free(&listing);
    free(path);
    return read;
}

static bool holds_text(const char *path, const char *text) {
    byte_buffer contents = {0};
    bool found =
        file_read(path, SIZE_MAX, &contents, &(failure){0}) && strstr((char *)contents.bytes, text);
    buffer_free(&contents);
    return found;
}

static bool calls_c(const recipe *plan, const char *directory, const manifest *inputs) {
    char *path = path_join(directory, "Vdut__Dpi.h");
    byte_buffer header = {0};
    file_read(path, SIZE_MAX, &header, &(failure){0});
    char *rest = header.bytes ? strstr((char *)header.bytes, "DPI IMPORTS") : NULL;
    bool found = false;
    for (char *line; !found && (line = strsep(&rest, "\n"));)
        found = starts_with(line + strspn(line, " "), "extern ") && !strstr(line, " lockstep_");
    buffer_free(&header);
    free(path);
    static const char *const inline_c[] = {"$c(", "$c1(", "$c8(", "$c32(", "$c64(", "`systemc_"};
    for (size_t k = 0; plan->order.list->c_files.count && k < COUNT_OF(inline_c); k++) {
        for (size_t i = 0; i < plan->order.count; i++)
            found |= plan->order.files[i]->origin != ORIGIN_PROBE &&
                     strstr(plan->order.files[i]->text, inline_c[k]);
        for (size_t i = 0; !found && i < inputs->looked_up.count; i++)
            found = holds_text(inputs->looked_up.items[i], inline_c[k]);
    }
    return found;
}

// Verilator looks for a missing module in the working directory, where another design may lie.
static bool check_top_was_named(const recipe *plan, const manifest *inputs, failure *why) {
    const char *top = plan->request->target->binding->top;
    for (size_t i = 0; i < inputs->looked_up.count; i++) {
        const char *path = inputs->looked_up.items[i];
        if (starts_with(path, top) &&
            (!strcmp(path + strlen(top), ".sv") || !strcmp(path + strlen(top), ".v")))
            return fail(why, "the sources have no module %s; if you meant ./%s, name it with --rtl",
                        top, path) ||
                   no_build(why);
    }
    return true;
}

static bool list_always_blocks(const recipe *plan, const char *directory, const manifest *inputs,
                               failure *why) {
    string_list files = {0};
    for (size_t i = 0; i < plan->order.count; i++)
        strings_add(&files, plan->order.files[i]->path);
    strings_add_all(&files, &inputs->looked_up);
    bool written = always_blocks_write(&files, directory, why);
    strings_free(&files);
    return written;
}

bool verilate_list_inputs(const recipe *plan, const char *directory, manifest *inputs,
                          char **changed, failure *why) {
    if (!port_list_write(directory, why) ||
        !scan_listing(plan, directory, &inputs->looked_up, changed, why) ||
        !check_top_was_named(plan, inputs, why) ||
        !list_always_blocks(plan, directory, inputs, why))
        return false;
    inputs->calls_c = calls_c(plan, directory, inputs);
    if (!manifest_digest(inputs, plan, why))
        return false;
    for (size_t i = 0; !*changed && i < plan->order.count; i++) {
        const source_file *file = plan->order.files[i];
        digest now = {0};
        if (!digest_file(&now, file->path, why) || strcmp(now.hex, file->contents.hex) != 0)
            *changed = copy_string(file->path);
    }
    // What was hashed is what Verilator read, if no file has been written since it opened them.
    return scan_listing(plan, directory, NULL, changed, why);
}
