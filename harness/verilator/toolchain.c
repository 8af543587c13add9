#include "harness/verilator/toolchain.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/cache.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"
#include "harness/support/tool_process.h"

static char *find_tool(const char *variable, const char *name, failure *why) {
    const char *chosen = getenv(variable);
    bool is_chosen = chosen && *chosen;
    char *path = path_find_program(is_chosen ? chosen : name);
    if (path)
        return path;
    if (is_chosen)
        fail(why, "%s is '%s', which is not a program", variable, chosen);
    else
        fail(why, "%s is not on PATH: install it (apt install %s), or set %s", name, name,
             variable);
    no_build(why);
    return NULL;
}

char *compiler_find(failure *why) {
    return find_tool("CXX", "g++", why);
}

// The last line of the answer: Perl may first complain of the locale.
static char *ask(const char *program, const char *question, failure *why) {
    string_list command = {0};
    strings_add(&command, program);
    strings_add_words(&command, question);
    char *output = NULL, *answer = NULL;
    if (tool_run(&command, &output, why)) {
        for (size_t end = strlen(output); end && strchr(" \n", output[end - 1]);)
            output[--end] = 0;
        const char *line_break = strrchr(output, '\n');
        answer = copy_string(line_break ? line_break + 1 : output);
    }
    free(output);
    strings_free(&command);
    return answer;
}

static bool interview(verilator *tool, const char *memo_path, failure *why) {
    if (!(tool->version = ask(tool->path, "--version", why)))
        return false;
    if (!starts_with(tool->version, "Verilator "))
        return fail(why, "%s is not Verilator", tool->path) || no_build(why);
    if (!(tool->root = ask(tool->path, "--getenv VERILATOR_ROOT", why)))
        return false;
    char *memo = format_string("%s\n%s", tool->version, tool->root);
    bool written = file_replace(memo_path, memo, strlen(memo), why);
    free(memo);
    return written;
}

static bool recall(verilator *tool, const char *memo_path) {
    byte_buffer memo = {0};
    if (!file_read(memo_path, SIZE_MAX, &memo, &(failure){0}))
        return false;
    char *rest = (char *)memo.bytes, *version = strsep(&rest, "\n");
    if (rest) {
        tool->version = copy_string(version);
        tool->root = copy_string(rest);
    }
    buffer_free(&memo);
    return rest;
}

// `verilator` is a script that starts the verilator_bin beside it or below VERILATOR_ROOT.
static digest identify(const char *path) {
    digest identity = {0};
    const char *root = getenv("VERILATOR_ROOT");
    char *binary = root ? path_join(root, "bin/verilator_bin") : format_string("%s_bin", path);
    digest_program(&identity, path);
    digest_program(&identity, binary);
    free(binary);
    return identity;
}

bool verilator_find(verilator *tool, failure *why) {
    *tool = (verilator){.path = find_tool("VERILATOR", "verilator", why)};
    if (!tool->path)
        return false;
    digest identity = identify(tool->path);
    char *memo_path = cache_path("tools", &identity, "", why);
    bool known = memo_path && (recall(tool, memo_path) || interview(tool, memo_path, why));
    free(memo_path);
    if (!known)
        verilator_free(tool);
    return known;
}

void verilator_free(verilator *tool) {
    free(tool->path);
    free(tool->version);
    free(tool->root);
    *tool = (verilator){0};
}

bool verilator_is_older(const verilator *tool, const char *version) {
    return strtod(tool->version + strlen("Verilator "), NULL) < strtod(version, NULL);
}
