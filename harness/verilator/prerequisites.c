#include "harness/verilator/prerequisites.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/support/cache.h"
#include "harness/support/files.h"
#include "harness/support/installation.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"
#include "harness/verilator/toolchain.h"

// Each returns a description of what it found, or NULL. If there is more to say than which
// package to install, it words `why`.
typedef char *(*finder)(const char *subject, failure *why);

static char *find_verilator(const char *oldest, failure *why) {
    verilator tool;
    if (!verilator_find(&tool, why))
        return NULL;
    char *found = format_string("%s, %s", tool.path, tool.version);
    if (verilator_is_older(&tool, oldest)) {
        fail(why, "%s is older than %s. " GETTING_VERILATOR, found, oldest);
        free(found);
        found = NULL;
    }
    verilator_free(&tool);
    return found;
}

static char *find_compiler(const char *unused, failure *why) {
    (void)unused;
    compiler tool = {0};
    compiler_find(&tool, why);
    return tool.command;
}

static char *find_make(const char *unused, failure *why) {
    (void)unused;
    return make_find(why);
}

static char *find_data(const char *name, failure *why) {
    return installation_path(INSTALLED_RTL_BIND, name, why);
}

static char *find_cache(const char *unused, failure *why) {
    (void)unused;
    char *root = cache_root(why);
    if (!root || (directory_create(root, why) && access(root, W_OK) == 0))
        return root;
    fail(why, "%s cannot be written; set LOCKSTEP_CACHE to a directory that can", root);
    free(root);
    return NULL;
}

static char *find_program(const char *name, failure *why) {
    (void)why;
    return path_find_program(name);
}

static char *find_header(const char *name, failure *why) {
    char *compile = find_compiler(NULL, why), *output = NULL;
    if (!compile)
        return NULL;
    string_list command = {0};
    strings_add_words(&command, "/bin/sh -c");
    strings_take(
        &command,
        format_string("%s -I\"${SYSTEMC_INCLUDE:-.}\" -std=gnu++17 -M -x c++ /dev/null -include %s",
                      compile, name));
    free(compile);
    tool_process process;
    bool found = tool_start(&process, &command, why) && tool_finish(&process, &output);
    free(output);
    strings_free(&command);
    return found ? copy_string(name) : NULL;
}

static const struct {
    const char *name, *purpose;
    bool required;
    finder find;
    const char *subject, *package;
} prerequisites[] = {
    {"verilator", "building designs", true, find_verilator, "5.006", "verilator"},
    {"compiler", "building designs", true, find_compiler, NULL, "g++"},
    {"probes", "building designs", true, find_data, "", NULL},
    {"cache", "keeping built designs", true, find_cache, NULL, NULL},
    {"make", "building designs", true, find_make, NULL, "make"},
    {"recent", "openTPU's own RTL", false, find_verilator, "5.052", NULL},
    {"systemc", "--kernel systemc", false, find_header, "systemc", "libsystemc-dev"},
    {"zlib", "--wave", false, find_header, "zlib.h", "zlib1g-dev"},
    {"lz4", "--wave with a recent Verilator", false, find_header, "lz4.h", "liblz4-dev"},
    {"gtkwave", "viewing waves", false, find_program, "gtkwave", "gtkwave"},
    {"slurm", "nightly --slurm", false, find_program, "sbatch", "slurm-client"}};

json_t *prerequisites_check(void) {
    json_t *checks = json_array();
    for (size_t i = 0; i < COUNT_OF(prerequisites); i++) {
        failure why = {0};
        if (prerequisites[i].package)
            fail(&why, "apt install %s", prerequisites[i].package);
        char *found = prerequisites[i].find(prerequisites[i].subject, &why);
        json_array_append_new(checks,
                              json_pack("{sssssbsbso}", "name", prerequisites[i].name, "purpose",
                                        prerequisites[i].purpose, "required",
                                        prerequisites[i].required, "found", found != NULL, "detail",
                                        text_to_json(found ? found : why.message)));
        free(found);
    }
    return checks;
}
