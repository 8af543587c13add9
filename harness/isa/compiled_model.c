#include "harness/isa/compiled_model.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/cache.h"
#include "harness/support/installation.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"

static const lockstep_isa *open_object(const char *path, failure *why) {
    void *object = dlopen(path, RTLD_NOW);
    const lockstep_isa *definition = object ? dlsym(object, "lockstep_reference") : NULL;
    if (!object)
        fail(why, "cannot be loaded: %s", dlerror());
    else if (!definition)
        fail(why, "does not define `const lockstep_isa lockstep_reference`");
    return definition;
}

const lockstep_isa *shared_object_load(const char *path, string_list *files, failure *why) {
    strings_add(files, path);
    return open_object(path, why);
}

// Ours are system headers to the compiler, so that -MM lists only the user's.
static bool start_command(string_list *command, digest *key, const char *path, failure *why) {
    char *headers = installation_path(INSTALLED_HEADERS, "", why);
    if (!headers)
        return false;
    const char *compiler = getenv("CC");
    strings_add_words(command, compiler && compiler[strspn(compiler, " \t")] ? compiler : "cc");
    strings_add_words(command,
                      "-O2 -g -fPIC -ffp-contract=off -Werror=implicit-function-declaration "
                      "-Werror=incompatible-pointer-types -Werror=return-type");
    char *program = path_find_program(*command->items);
    if (program) {
        free(*command->items);
        *command->items = program;
    }
    char *installed = path_join(headers, "lockstep/sim");
    char *root = path_join(headers, path_is_directory(installed) ? "lockstep" : "../..");
    char *model_headers = path_join(root, "sim");
    bool is_read = digest_headers(key, headers, why) && digest_headers(key, model_headers, why);
    strings_take(command, format_string("-isystem%s", headers));
    strings_take(command, format_string("-isystem%s", root));
    strings_add(command, path);
    free(model_headers);
    free(root);
    free(installed);
    free(headers);
    return is_read;
}

// Returns what the compiler printed, or NULL.
static char *run_compiler(const string_list *command, const char *flags, const char *last,
                          failure *why) {
    string_list whole = {0};
    tool_process compiler;
    char *output = NULL;
    strings_add_all(&whole, command);
    strings_add_words(&whole, flags);
    strings_add(&whole, last);
    if (tool_start(&compiler, &whole, why) && !tool_finish(&compiler, &output)) {
        fail(why, "does not compile:\n%.800s", output);
        free(output);
        output = NULL;
    }
    strings_free(&whole);
    return output;
}

// The prerequisites of a make rule, whose target is "-".
static void read_rule(const char *rule, string_list *files) {
    byte_buffer name = {0};
    const char *target = strstr(rule, "-: ");
    for (const char *at = target ? target + 2 : ""; *at; at++) {
        bool is_escape =
            (*at == '\\' && at[1] && strchr(" #", at[1])) || (*at == '$' && at[1] == '$');
        if (is_escape || !(isspace((unsigned char)*at) || (*at == '\\' && at[1] == '\n'))) {
            buffer_append(&name, at += is_escape, 1);
        } else if (name.size) {
            strings_take(files, format_string("%.*s", (int)name.size, name.bytes));
            name.size = 0;
        }
    }
    buffer_free(&name);
}

static bool find_files(const string_list *command, digest *key, string_list *files, failure *why) {
    char *rule = run_compiler(command, "-w -MM -MT", "-", why);
    bool is_good = rule != NULL;
    if (rule)
        read_rule(rule, files);
    free(rule);
    for (size_t i = 0; is_good && i < files->count; i++)
        is_good = digest_file(key, files->items[i], why);
    digest_strings(key, command);
    return is_good;
}

// -Bsymbolic keeps a function that the model calls `step` from binding to the C library's.
static bool compile(const string_list *command, const digest *key, const char *cached,
                    failure *why) {
    workspace work;
    if (!workspace_open(&work, key, why))
        return false;
    char *made = path_join(work.directory, "model.so");
    char *output = run_compiler(command, "-shared -Wl,-Bsymbolic -lm -o", made, why);
    bool is_stored = output && cache_store(made, cached, why);
    if (output)
        fputs(output, stderr);
    free(output);
    free(made);
    workspace_close(&work);
    return is_stored;
}

const lockstep_isa *c_file_load(const char *path, string_list *files, failure *why) {
    string_list command = {0};
    digest key = {0};
    char *cached =
        start_command(&command, &key, path, why) && find_files(&command, &key, files, why)
            ? cache_path("models", &key, ".so", why)
            : NULL;
    bool is_there = cached && (cache_holds(cached) || compile(&command, &key, cached, why));
    const lockstep_isa *definition = is_there ? open_object(cached, why) : NULL;
    free(cached);
    strings_free(&command);
    return definition;
}
