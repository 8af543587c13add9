#include "harness/verilator/manifest.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "harness/support/cache.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"

// The rest of `path` if it lies below `directory`, else NULL.
static const char *below(const char *path, const char *directory) {
    size_t length = strlen(directory);
    if (!starts_with(path, directory) || (path[length] != '/' && directory[length - 1] != '/'))
        return NULL;
    return path + length + strspn(path + length, "/");
}

// The names under which Verilator may have looked for `path`.
static void add_names(const recipe *plan, const char *path, json_t *names) {
    const string_list *directories = &plan->order.search_directories;
    const string_list *extensions = &plan->order.list->extensions;
    json_object_set_nocheck(names, *path == '/' ? path_name(path) : path, json_true());
    for (size_t i = 0; i < directories->count; i++)
        if (below(path, directories->items[i]))
            json_object_set_nocheck(names, below(path, directories->items[i]), json_true());
    for (size_t i = 1; i < extensions->count; i++) {
        const char *name = path_name(path), *extension = extensions->items[i];
        if (ends_with(name, extension))
            json_object_setn_nocheck(names, name, strlen(name) - strlen(extension), json_false());
    }
}

static void add_namesakes_in(const recipe *plan, size_t place, json_t *names, string_list *paths,
                             digest *sum) {
    const string_list *directories = &plan->order.search_directories;
    const string_list *extensions = &plan->order.list->extensions;
    const char *name, *directory = place < directories->count ? directories->items[place] : ".";
    json_t *is_whole;
    json_object_foreach(names, name, is_whole) {
        for (size_t i = 0; i < (json_is_true(is_whole) ? 1 : extensions->count); i++) {
            char *path = format_string("%s/%s%s", directory, name, extensions->items[i]);
            if (path_is_file(path)) {
                strings_add(paths, path);
                digest_text(sum, path + strlen(directory));
                digest_bytes(sum, &place, sizeof place);
            }
            free(path);
        }
    }
}

// Every file that one of Verilator's searches could have found. `sum` gets which they are.
static void add_namesakes(const manifest *inputs, const recipe *plan, string_list *paths,
                          digest *sum) {
    json_t *names = json_object();
    for (size_t i = 0; i < inputs->looked_up.count; i++)
        add_names(plan, inputs->looked_up.items[i], names);
    for (size_t i = 0; i < plan->order.count; i++) {
        const source_file *file = plan->order.files[i];
        for (size_t k = 0; k < file->includes.count; k++)
            json_object_set_nocheck(names, file->includes.items[k], json_true());
        if (!file->has_design_units)
            add_names(plan, file->path, names);
    }
    for (size_t place = 0; place <= plan->order.search_directories.count; place++)
        add_namesakes_in(plan, place, names, paths, sum);
    json_decref(names);
}

static bool digest_named(digest *sum, const string_list *paths, failure *why) {
    bool read = true;
    for (size_t i = 0; read && i < paths->count; i++) {
        digest_text(sum, path_name(paths->items[i]));
        read = digest_file(sum, paths->items[i], why);
    }
    return read;
}

// The paths among them count by what was read there.
static void digest_tool_flags(digest *sum, const string_list *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (!starts_with(flag, "-I") && !starts_with(flag, "-L") && !strchr("/'", *flag))
            digest_text(sum, flag);
    }
}

// A chain of the hashes of the RTL's files, headers first.
static bool digest_rtl(manifest *inputs, const recipe *plan, failure *why) {
    bool read = true;
    for (size_t i = 0; read && i < inputs->looked_up.count; i++) {
        digest contents = {0};
        read = digest_file(&contents, inputs->looked_up.items[i], why);
        digest_text(&inputs->rtl_hash, contents.hex);
    }
    for (size_t i = 0; i < plan->order.count; i++)
        if (plan->order.files[i]->origin != ORIGIN_PROBE)
            digest_text(&inputs->rtl_hash, plan->order.files[i]->contents.hex);
    return read;
}

// The directory below which Verilator found `path`, or one past the last.
static size_t place_of(const recipe *plan, const char *path) {
    const string_list *directories = &plan->order.search_directories;
    size_t place = 0;
    while (place < directories->count && !below(path, directories->items[place]))
        place++;
    return place;
}

// A manifest also serves a copy of the sources in another place, unless an absolute path may have
// led Verilator or the compiler to a file.
static bool is_tied_to_place(const manifest *inputs, const recipe *plan) {
    bool is_tied = inputs->calls_c || inputs->compiled.count ||
                   plan->request->target->variant == BUILD_LINE_COVERAGE;
    for (size_t i = 0; !is_tied && i < inputs->looked_up.count; i++) {
        const char *path = inputs->looked_up.items[i];
        byte_buffer text = {0};
        is_tied = (*path == '/' && place_of(plan, path) == plan->order.search_directories.count) ||
                  !file_read(path, SIZE_MAX, &text, &(failure){0}) ||
                  strstr((char *)text.bytes, "\"/");
        buffer_free(&text);
    }
    for (size_t i = 0; inputs->looked_up.count && i < plan->order.count; i++)
        is_tied |= strstr(plan->order.files[i]->text, "\"/") != NULL;
    for (size_t i = 0; inputs->looked_up.count && i < plan->flags.count; i++)
        is_tied |= strchr(plan->flags.items[i], '/') != NULL;
    return is_tied;
}

static void digest_place(digest *sum, const recipe *plan) {
    for (size_t i = 0; i < plan->order.count; i++)
        digest_text(sum, plan->order.files[i]->path);
    digest_strings(sum, &plan->order.search_directories);
    digest_strings(sum, &plan->order.list->c_files);
    digest_strings(sum, &plan->order.list->c_flags);
    digest_strings(sum, &plan->order.list->link_flags);
    digest_text(sum, plan->request->target->binding->driver);
}

bool manifest_digest(manifest *inputs, const recipe *plan, failure *why) {
    const source_list *list = plan->order.list;
    inputs->identity = plan->settings;
    inputs->rtl_hash = (digest){0};
    if (inputs->calls_c || inputs->compiled.count) {
        digest_tool_flags(&inputs->identity, &list->c_flags);
        digest_tool_flags(&inputs->identity, &list->link_flags);
    }
    if (!digest_rtl(inputs, plan, why) ||
        !digest_named(&inputs->identity, &inputs->looked_up, why) ||
        (inputs->calls_c && !digest_named(&inputs->identity, &list->c_files, why)) ||
        !digest_named(&inputs->identity, &inputs->compiled, why))
        return false;
    inputs->build = inputs->identity;
    digest_text(&inputs->build, plan->tooling.hex);
    // A coverage report names its sources by their paths, and a program finds libraries by theirs.
    if (plan->request->target->variant == BUILD_LINE_COVERAGE || inputs->calls_c)
        digest_place(&inputs->build, plan);
    inputs->state = inputs->build;
    string_list namesakes = {0};
    add_namesakes(inputs, plan, &namesakes, &inputs->state);
    strings_free(&namesakes);
    if (is_tied_to_place(inputs, plan))
        digest_place(&inputs->state, plan);
    return true;
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

char *manifest_written_since(const manifest *inputs, const recipe *plan, struct timespec start) {
    string_list paths = {0};
    strings_add_all(&paths, &inputs->compiled);
    strings_add_all(&paths, &inputs->looked_up);
    add_namesakes(inputs, plan, &paths, &(digest){0});
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char *written = NULL;
    for (size_t i = 0; !written && i < paths.count; i++) {
        struct stat status;
        if (stat(paths.items[i], &status) != 0 ||
            (is_before(start, status.st_ctim) && is_before(status.st_ctim, now)))
            written = copy_string(paths.items[i]);
    }
    strings_free(&paths);
    return written;
}

// The state, then a line for each file: C and a path, or the number of a search directory and the
// path within it.
bool manifest_store(const manifest *inputs, const recipe *plan, failure *why) {
    const string_list *directories = &plan->order.search_directories;
    byte_buffer text = {0};
    buffer_print(&text, "%d%d%s", inputs->calls_c, inputs->is_compiled, inputs->state.hex);
    for (size_t i = 0; i < inputs->looked_up.count; i++) {
        const char *path = inputs->looked_up.items[i];
        size_t place = place_of(plan, path);
        buffer_print(&text, "\n%zu %s", place < directories->count ? place : SIZE_MAX,
                     place < directories->count ? below(path, directories->items[place]) : path);
    }
    for (size_t i = 0; i < inputs->compiled.count; i++)
        buffer_print(&text, "\nC%s", inputs->compiled.items[i]);
    char *path = cache_path("manifests", &plan->key, "", why);
    bool stored = path && cache_write(path, text.bytes, text.size, why);
    free(path);
    buffer_free(&text);
    return stored;
}

static bool parse(manifest *inputs, const recipe *plan, char *text) {
    const string_list *directories = &plan->order.search_directories;
    const char *head = strsep(&text, "\n");
    inputs->calls_c = head[0] == '1';
    inputs->is_compiled = head[1] == '1';
    for (char *line, *name; (line = strsep(&text, "\n"));) {
        size_t place = strtoull(line, &name, 10);
        if (*line == 'C')
            strings_add(&inputs->compiled, line + 1);
        else if (place < directories->count)
            strings_take(&inputs->looked_up, path_join(directories->items[place], name + 1));
        else
            strings_add(&inputs->looked_up, name + 1);
    }
    return manifest_digest(inputs, plan, &(failure){0}) && strcmp(inputs->state.hex, head + 2) == 0;
}

bool manifest_find(manifest *inputs, const recipe *plan) {
    char *path = cache_path("manifests", &plan->key, "", &(failure){0});
    byte_buffer text = {0};
    bool holds = path && cache_read(path, &text) && parse(inputs, plan, (char *)text.bytes);
    if (!holds)
        manifest_free(inputs);
    buffer_free(&text);
    free(path);
    return holds;
}

void manifest_free(manifest *inputs) {
    strings_free(&inputs->looked_up);
    strings_free(&inputs->compiled);
    *inputs = (manifest){0};
}
