#include "harness/verilator/compile.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/cache.h"
#include "harness/support/files.h"
#include "harness/support/installation.h"
#include "harness/support/numbers.h"
#include "harness/support/paths.h"
#include "harness/verilator/compile_jobs.h"

// Debian's SystemC links only with C++17.
static const char common_flags[] = "-std=gnu++17 -fPIC -fno-semantic-interposition -pipe -w "
                                   "-fcf-protection=none -DVERILATOR=1 -DVL_USER_FINISH "
                                   "-DVL_USER_STOP -DVL_USER_FATAL";
// The second flag merges narrow loads, which halves the cost of a probe that compares arrays.
static const char hot_flags[] = "-O1 -fexpensive-optimizations", cold_flags[] = "-O0";

// Each run of the compiler spends a second or more on headers, so files are joined into units.
// Those of a large design grow, as its headers do, up to what a compiler holds in about a gigabyte.
enum { FIRST_UNIT_BYTES = 600 << 10, LARGEST_UNIT_BYTES = 3 << 20 };

typedef struct {
    const recipe *plan;
    const char *directory;
    char *compiler;
    char *makefile;    // Vdut_classes.mk, which lists what to compile.
    digest model_hash; // Of the generated headers.
    job_list jobs;
    failure *why;
} compilation;

void digest_compiler_flags(digest *key) {
    digest_text(key, common_flags);
    digest_text(key, hot_flags);
    digest_text(key, cold_flags);
}

// The words of "NAME += \ ..." or "NAME = ...".
static void read_variable(const compilation *build, const char *name, string_list *words) {
    char *start = format_string("\n%s ", name);
    const char *at = strstr(build->makefile, start);
    free(start);
    for (bool continued = at; continued;) {
        const char *end = strchrnul(at + 1, '\n'), *equals = memchr(at, '=', (size_t)(end - at));
        continued = *end && end[-1] == '\\';
        at = equals ? equals + 1 : at;
        char *line = format_string("%.*s", (int)(end - at) - continued, at);
        strings_add_words(words, line);
        free(line);
        at = end;
    }
}

static bool switch_is_on(const compilation *build, const char *name) {
    string_list value = {0};
    read_variable(build, name, &value);
    bool on = strings_contain(&value, "1");
    strings_free(&value);
    return on;
}

static string_list runtime_flags(const compilation *build, const char *optimization) {
    string_list flags = {0};
    strings_add(&flags, build->compiler);
    strings_add_words(&flags, common_flags);
    strings_add_words(&flags, optimization);
    strings_take(&flags, format_string("-DVM_SC=%d", build->plan->is_systemc));
    return flags;
}

static string_list model_flags(const compilation *build, const char *optimization) {
    static const char *const switches[] = {"VM_TIMING", "VM_COVERAGE", "VM_TRACE", "VM_TRACE_FST"};
    string_list flags = runtime_flags(build, optimization);
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        strings_take(&flags,
                     format_string("-D%s=%d", switches[i], switch_is_on(build, switches[i])));
    if (switch_is_on(build, "VM_TIMING"))
        strings_add(&flags, "-fcoroutines");
    return flags;
}

static void add_include_directory_of(string_list *command, const char *file) {
    strings_add(command, "-I");
    strings_take(command, path_directory(file));
}

// Takes `command`. `key` covers the source and its headers; paths stay out of it.
static bool add_job(compilation *build, string_list command, const char *source, digest key) {
    const recipe *plan = build->plan;
    digest_strings(&key, &command);
    digest_program(&key, build->compiler);
    digest_text(&key, plan->tool.version);
    strings_take(&command, format_string("-I%s", build->directory));
    strings_take(&command, format_string("-I%s/include", plan->tool.root));
    strings_take(&command, format_string("-I%s/include/vltstd", plan->tool.root));
    add_include_directory_of(&command, plan->public_header);
    strings_add(&command, "-I");
    strings_take(&command, installation_path(INSTALLED_RTL_BIND, "drivers", build->why));
    strings_add(&command, source);
    strings_add_words(&command, "-c -o");
    job_list *jobs = &build->jobs;
    strings_take(&command, format_string("%s/%zu.o", build->directory, jobs->count));
    char *object = cache_path("objects", &key, ".o", build->why);
    jobs->items = reserve_array(jobs->items, &jobs->capacity, jobs->count + 1, sizeof *jobs->items);
    jobs->items[jobs->count++] = (compile_job){.command = command, .object = object};
    return object;
}

static bool add_unit(compilation *build, byte_buffer *text, const char *optimization) {
    char *path = format_string("%s/unit%zu.cpp", build->directory, build->jobs.count);
    digest key = build->model_hash;
    digest_bytes(&key, text->bytes, text->size);
    bool added = file_replace(path, text->bytes, text->size, build->why) &&
                 add_job(build, model_flags(build, optimization), path, key);
    text->size = 0;
    free(path);
    return added;
}

static bool append_class(compilation *build, const char *name, byte_buffer *unit) {
    char *path = format_string("%s/%s.cpp", build->directory, name);
    byte_buffer text = {0};
    bool read = file_read(path, SIZE_MAX, &text, build->why);
    buffer_append(unit, text.bytes, text.size);
    buffer_free(&text);
    free(path);
    return read;
}

static bool add_model(compilation *build, const char *classes, const char *support,
                      const char *optimization) {
    string_list names = {0};
    read_variable(build, classes, &names);
    read_variable(build, support, &names);
    byte_buffer unit = {0};
    size_t full = FIRST_UNIT_BYTES;
    bool added = true;
    for (size_t i = 0; added && i < names.count; i++) {
        added = append_class(build, names.items[i], &unit);
        if (added && (unit.size >= full || i + 1 == names.count)) {
            added = add_unit(build, &unit, optimization);
            full = smaller(full + full / 8, LARGEST_UNIT_BYTES);
        }
    }
    buffer_free(&unit);
    strings_free(&names);
    return added;
}

static bool add_runtime(compilation *build) {
    string_list names = {0};
    read_variable(build, "VM_GLOBAL_FAST", &names);
    read_variable(build, "VM_GLOBAL_SLOW", &names);
    bool added = true;
    for (size_t i = 0; added && i < names.count; i++) {
        string_list flags = runtime_flags(build, hot_flags);
        if (strcmp(names.items[i], "verilated_timing") == 0)
            strings_add(&flags, "-fcoroutines");
        char *path = format_string("%s/include/%s.cpp", build->plan->tool.root, names.items[i]);
        digest key = {0};
        digest_text(&key, names.items[i]);
        added = add_job(build, flags, path, key);
        free(path);
    }
    strings_free(&names);
    return added;
}

static bool add_driver(compilation *build) {
    string_list flags = model_flags(build, hot_flags);
    for (size_t i = 0; i < build->plan->parameters.count; i++)
        strings_take(&flags,
                     format_string("-DLOCKSTEP_PARAMETER_%s", build->plan->parameters.items[i]));
    const string_list *defines = &build->plan->target->binding->defines;
    for (size_t i = 0; i < defines->count; i++)
        strings_take(&flags, format_string("-D%s", defines->items[i]));
    strings_take(&flags, format_string("-DLOCKSTEP_TIES=%s", build->plan->target->binding->ties));
    digest key = build->model_hash;
    digest_text(&key, build->plan->driver_hash.hex);
    return add_job(build, flags, build->plan->driver, key);
}

// Newer Verilators carry an FST writer of their own, which calls LZ4.
static bool needs_lz4(const compilation *build) {
    char *writer = path_join(build->plan->tool.root, "include/fstcpp");
    bool needed = path_is_directory(writer);
    free(writer);
    return needed;
}

static bool link_library(const compilation *build, const char *library) {
    string_list command = {0};
    strings_add(&command, build->compiler);
    strings_add_words(&command, "-shared -pthread -Wl,-Bsymbolic-functions -Wl,--as-needed -o");
    strings_add(&command, library);
    for (size_t i = 0; i < build->jobs.count; i++)
        strings_add(&command, build->jobs.items[i].object);
    if (switch_is_on(build, "VM_TRACE_FST"))
        strings_add_words(&command, needs_lz4(build) ? "-lz -llz4" : "-lz");
    if (build->plan->is_systemc)
        strings_add(&command, "-lsystemc");
    strings_add(&command, "-latomic");
    bool linked = tool_run(&command, NULL, build->why);
    strings_free(&command);
    return linked;
}

bool compile_design(const recipe *plan, const char *directory, const char *library, failure *why) {
    char *makefile_path = path_join(directory, "Vdut_classes.mk");
    byte_buffer makefile = {0};
    compilation build = {.plan = plan, .directory = directory, .why = why};
    bool ready = (build.compiler = compiler_find(why)) &&
                 file_read(makefile_path, SIZE_MAX, &makefile, why) &&
                 digest_headers(&build.model_hash, directory, why);
    build.makefile = (char *)makefile.bytes;
    // The longest jobs start first.
    bool built = ready && add_model(&build, "VM_CLASSES_FAST", "VM_SUPPORT_FAST", hot_flags) &&
                 add_runtime(&build) && add_driver(&build) &&
                 add_model(&build, "VM_CLASSES_SLOW", "VM_SUPPORT_SLOW", cold_flags) &&
                 jobs_run(&build.jobs, why) && link_library(&build, library);
    jobs_free(&build.jobs);
    buffer_free(&makefile);
    free(makefile_path);
    free(build.compiler);
    return built;
}
