#include "harness/verilator/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/cache.h"
#include "harness/support/cores.h"
#include "harness/support/files.h"
#include "harness/support/installation.h"
#include "harness/support/numbers.h"
#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/text_file.h"
#include "harness/support/tool_process.h"

// Each run of the compiler spends a second or more on headers, so files are joined into units.
// Those of a large design grow, as its headers do, up to what a compiler holds in about a gigabyte.
enum { FIRST_UNIT_BYTES = 600 << 10, LARGEST_UNIT_BYTES = 3 << 20 };

typedef struct {
    const recipe *plan;
    const char *directory;
    byte_buffer settings;     // For the makefile.
    digest tools, model;      // Of all that an object depends on, and of the generated headers too.
    bool shares_model;        // Its objects depend on nothing else.
    string_list made, cached; // Objects that make is to build, and where the cache will keep them.
    failure *why;
} compilation;

static void reuse_object(compilation *build, const char *name, const digest *key) {
    char *path = format_string("%s/%s.o", build->directory, name);
    char *cached = cache_path("objects", key, ".o", &(failure){0});
    byte_buffer object = {0};
    if (cached &&
        !(cache_read(cached, &object) && file_replace_with_buffer(path, &object, build->why))) {
        strings_add(&build->made, path);
        strings_add(&build->cached, cached);
    }
    free(cached);
    free(path);
}

static bool add_unit(compilation *build, const char *kind, size_t number, byte_buffer *text) {
    char *name = format_string("%s%zu", kind, number);
    char *path = format_string("%s/%s.cpp", build->directory, name);
    digest key = build->model;
    digest_text(&key, kind);
    digest_bytes(&key, text->bytes, text->size);
    if (build->shares_model)
        reuse_object(build, name, &key);
    buffer_print(&build->settings, "UNITS += %s.o\n", name);
    bool written = file_replace_with_buffer(path, text, build->why);
    free(path);
    free(name);
    return written;
}

// An older Verilator draws first values in the order of the variables, which waves or any edit
// change. So each draw is preceded by a call of drivers/first_values.h with its variable's name.
static void add_with_seeded_draws(byte_buffer *unit, char *text) {
    buffer_print(
        unit, "void lockstep_seed_variable(const char *, const char *) __attribute__((weak));\n");
    for (char *line; (line = strsep(&text, "\n"));) {
        const char *statement = line + strspn(line, " "), *name = strstr(line, "vlSelf->");
        if (name && (starts_with(statement, "VL_RAND_RESET_W(") ||
                     (name == statement && strstr(line, " = VL_RAND_RESET_")))) {
            name += strlen("vlSelf->");
            buffer_print(
                unit,
                "if (lockstep_seed_variable) lockstep_seed_variable(vlSelf->name(), \"%.*s\");",
                (int)strcspn(name, " .[)"), name);
        }
        buffer_print(unit, "%s\n", line);
    }
}

static bool add_units(compilation *build, const string_list *generated, bool is_cold) {
    byte_buffer unit = {0}, text = {0};
    size_t full = FIRST_UNIT_BYTES, number = 0;
    bool added = true;
    for (size_t i = 0; added && i <= generated->count; i++) {
        const char *path = i < generated->count ? generated->items[i] : "";
        const char *name = path_name(path);
        if (starts_with(name, "Vdut") && ends_with(name, ".cpp") &&
            ends_with(name, "__Slow.cpp") == is_cold) {
            added = file_read(path, SIZE_MAX, &text, build->why);
            if (added && is_cold)
                add_with_seeded_draws(&unit, (char *)text.bytes);
            else
                buffer_append(&unit, text.bytes, text.size);
            buffer_free(&text);
        }
        if (added && unit.size && (unit.size >= full || !*path)) {
            added = add_unit(build, is_cold ? "cold" : "hot", number++, &unit);
            full = smaller(full + full / 8, LARGEST_UNIT_BYTES);
        }
    }
    buffer_free(&unit);
    return added;
}

static bool add_runtime(compilation *build, const char *include, const char *classes) {
    string_list paths = {0};
    bool listed = paths_in(include, &paths, build->why);
    for (size_t i = 0; i < paths.count; i++) {
        const char *file = path_name(paths.items[i]);
        char *name = format_string("%.*s", (int)strcspn(file, "."), file);
        char *entry = format_string("%s \\\n", name);
        digest key = build->tools;
        digest_text(&key, name);
        if (ends_with(file, ".cpp") && strstr(classes, entry))
            reuse_object(build, name, &key);
        free(entry);
        free(name);
    }
    strings_free(&paths);
    return listed;
}

// `text` is for the shell, and make must not change it.
static void set_variable(compilation *build, const char *name, const char *text) {
    buffer_print(&build->settings, "%s += ", name);
    for (; *text; text++)
        buffer_print(&build->settings, *text == '$' ? "$%c" : *text == '#' ? "\\%c" : "%c", *text);
    buffer_print(&build->settings, "\n");
}

static void set_word(compilation *build, const char *name, const char *prefix, const char *text) {
    char *whole = format_string("%s%s", prefix, text), *word = shell_word(whole);
    set_variable(build, name, word);
    free(word);
    free(whole);
}

static void add_driver(compilation *build) {
    const build_request *request = build->plan->request;
    const design_binding *binding = request->target->binding;
    size_t start = build->settings.size;
    for (size_t i = 0; i < request->parameters.count; i++)
        set_word(build, "DRIVER_FLAGS", "-DLOCKSTEP_PARAMETER_", request->parameters.items[i]);
    for (size_t i = 0; i < binding->defines.count; i++)
        set_word(build, "DRIVER_FLAGS", "-D", binding->defines.items[i]);
    set_word(build, "DRIVER_FLAGS", "-DLOCKSTEP_TIES=", binding->ties);
    bool is_own = *binding->driver == '/';
    set_word(build, "DRIVER", is_own ? "" : "drivers/",
             is_own ? request->driver : path_name(request->driver));
    digest key = build->model;
    digest_text(&key, request->driver_hash.hex);
    digest_bytes(&key, build->settings.bytes + start, build->settings.size - start);
    if (build->shares_model && !is_own)
        reuse_object(build, "driver", &key);
}

// The flags are in make's own syntax, as Verilator would write them.
static void add_user_code(compilation *build, bool calls_c) {
    const source_list *list = build->plan->order.list;
    if (!calls_c && *build->plan->request->target->binding->driver != '/')
        return;
    char *library = installation_path(INSTALLED_LIBRARIES, "liblockstep.so", build->why);
    set_word(build, "LIBLOCKSTEP", "", library);
    free(library);
    for (size_t i = 0; i < list->c_files.count; i++) {
        char *name = format_string("user%zu_SOURCE", i);
        buffer_print(&build->settings, "USER_OBJECTS += user%zu.o\n", i);
        set_word(build, name, "", list->c_files.items[i]);
        free(name);
    }
    for (size_t i = 0; i < list->c_flags.count; i++)
        buffer_print(&build->settings, "USER_CFLAGS += %s\n", list->c_flags.items[i]);
    for (size_t i = 0; i < list->link_flags.count; i++)
        buffer_print(&build->settings, "USER_LDFLAGS += %s\n", list->link_flags.items[i]);
}

// With links, the compiler's command is the same for every checkout, as ccache likes it.
static void add_link(const compilation *build, const char *name, const char *target) {
    char *path = path_join(build->directory, name);
    if (symlink(target, path) != 0)
        fail(build->why, "%s: cannot be made", path); // make then says what it lacks.
    free(path);
}

static bool write_settings(compilation *build, const compiler *tool, bool calls_c) {
    const build_request *request = build->plan->request;
    char *include = path_join(request->tool.root, "include");
    char *classes_path = path_join(build->directory, "Vdut_classes.mk");
    char *settings_path = path_join(build->directory, "settings.mk");
    add_link(build, "verilator", include);
    add_link(build, "drivers", request->drivers);
    add_link(build, "lockstep", request->headers);
    set_variable(build, "COMPILER", tool->command);
    buffer_print(&build->settings, "VM_SC = %d\n", request->is_systemc);
    byte_buffer classes = {0};
    string_list generated = {0};
    build->tools = build->plan->runtime;
    digest_text(&build->tools, tool->hash.hex);
    build->model = build->tools;
    digest_text(&build->model, build->plan->tooling.hex);
    bool written = file_read(classes_path, SIZE_MAX, &classes, build->why) &&
                   digest_headers(&build->model, build->directory, build->why) &&
                   paths_in(build->directory, &generated, build->why) &&
                   add_units(build, &generated, false) && add_units(build, &generated, true) &&
                   add_runtime(build, include, (char *)classes.bytes);
    add_driver(build);
    add_user_code(build, calls_c);
    written = written &&
              file_replace(settings_path, build->settings.bytes, build->settings.size, build->why);
    strings_free(&generated);
    buffer_free(&classes);
    free(settings_path);
    free(classes_path);
    free(include);
    return written;
}

static bool run_make(const char *directory, const char *goal, failure *why) {
    char *make = make_find(why), *output = NULL;
    if (!make)
        return false;
    string_list command = {0};
    // A make that started lockstep must not pass its options on.
    strings_add_words(&command, "/usr/bin/env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u MAKEFILES");
    strings_take(&command, make);
    strings_add_words(&command, "--silent --no-builtin-rules -f drivers/design.mk -C");
    strings_add(&command, directory);
    strings_take(&command, format_string("-j%u", available_cores()));
    strings_add_words(&command, goal);
    bool made = tool_run(&command, &output, why);
    if (made)
        fputs(output, stderr);
    free(output);
    strings_free(&command);
    return made || fail(why, "the C++ compiler failed; its messages are above") || no_build(why);
}

static bool add_input(void *inputs, char *path, failure *why) {
    (void)why;
    if (path_is_file(path))
        strings_add(inputs, path);
    return true;
}

// Objects from a driver that was saved meanwhile must not be kept under its old hash.
static bool keep_objects(const compilation *build) {
    digest driver;
    const build_request *request = build->plan->request;
    bool kept = request_digest_driver(request, &driver, build->why);
    if (kept && strcmp(driver.hex, request->driver_hash.hex) != 0)
        return fail(build->why, "%s or its headers changed during the build; run it again",
                    request->driver) ||
               no_build(build->why);
    for (size_t i = 0; kept && i < build->made.count; i++)
        kept = !path_is_file(build->made.items[i]) ||
               cache_store(build->made.items[i], build->cached.items[i], build->why);
    return kept;
}

bool compile_design(const recipe *plan, const compiler *tool, const char *directory,
                    compile_mode mode, manifest *inputs, failure *why) {
    // The directory is already set up for the second half of a tuned build.
    if (mode == COMPILE_TUNED)
        return run_make(directory, "retune", why) && run_make(directory, "PROFILE=use", why);
    compilation build = {.plan = plan,
                         .directory = directory,
                         .shares_model = mode == COMPILE_QUICK && !inputs->calls_c,
                         .why = why};
    char *listing = path_join(directory, "inputs.txt");
    bool built = write_settings(&build, tool, inputs->calls_c) &&
                 run_make(directory, mode == COMPILE_QUICK ? "" : "PROFILE=generate", why) &&
                 keep_objects(&build) &&
                 (!path_is_file(listing) ||
                  text_file_read_lines(listing, SIZE_MAX, add_input, &inputs->compiled, why));
    free(listing);
    buffer_free(&build.settings);
    strings_free(&build.made);
    strings_free(&build.cached);
    return built;
}
