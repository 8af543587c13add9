#include "harness/verilator/toolchain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/cache.h"
#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/tool_process.h"

static char *find_tool(const char *variable, const char *name, failure *why) {
    const char *chosen = variable ? getenv(variable) : NULL;
    bool is_chosen = chosen && *chosen;
    char *path = path_find_program(is_chosen ? chosen : name);
    if (path)
        return path;
    if (is_chosen)
        fail(why, "%s is '%s', which is not a program", variable, chosen);
    else
        fail(why, "%s is not on PATH: install it (apt install %s)%s%s", name, name,
             variable ? ", or set " : "", variable ? variable : "");
    no_build(why);
    return NULL;
}

char *make_find(failure *why) {
    return find_tool(NULL, "make", why);
}

// The first g++ on PATH may be ccache's link, which runs the next.
static void digest_namesakes(digest *sum, const char *name) {
    const char *search = getenv("PATH");
    char *directories = copy_string(search && !strchr(name, '/') ? search : "."),
         *rest = directories;
    for (char *directory; (directory = strsep(&rest, ":"));) {
        char *path = path_join(directory, name), *real = realpath(path, NULL);
        bool is_last = real && !strstr(path_name(real), "ccache");
        if (is_last)
            digest_program(sum, path);
        free(real);
        free(path);
        if (is_last)
            break;
    }
    free(directories);
}

bool compiler_find(compiler *tool, failure *why) {
    const char *chosen = getenv("CXX");
    char *whole = find_tool("CXX", "g++", why);
    string_list words = {0};
    if (whole)
        strings_add(&words, chosen && *chosen ? chosen : "g++");
    else if (chosen)
        strings_add_words(&words, chosen);
    free(whole);
    byte_buffer command = {0};
    for (size_t i = 0; i < words.count; i++) {
        char *path = path_find_program(words.items[i]);
        if (!path && !i)
            break;
        char *word = shell_word(path ? path : words.items[i]);
        buffer_print(&command, "%s%s", i ? " " : "", word);
        if (path)
            digest_namesakes(&tool->hash, words.items[i]);
        else
            digest_text(&tool->hash, word);
        free(word);
        free(path);
    }
    strings_free(&words);
    buffer_append(&command, "", command.size > 0);
    tool->command = command.size ? (char *)command.bytes : NULL;
    if (!command.size)
        buffer_free(&command);
    return tool->command;
}

void digest_cpu_kind(digest *sum) {
    static const char *const keys[] = {"vendor_id", "cpu family",      "model\t", "flags",
                                       "Features",  "CPU implementer", "CPU part"};
    FILE *file = fopen("/proc/cpuinfo", "re");
    string_list seen = {0};
    char *line = NULL;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (starts_with(line, keys[i]))
                strings_add_once(&seen, line);
    if (file)
        fclose(file);
    // A CPU that cannot be told from others is known by its machine.
    char host[256] = "";
    if (!seen.count)
        gethostname(host, sizeof host - 1);
    digest_text(sum, host);
    digest_strings(sum, &seen);
    strings_free(&seen);
    free(line);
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

static bool ask_version(verilator *tool, const char *memo_path, failure *why) {
    if (!(tool->version = ask(tool->path, "--version", why)))
        return false;
    if (!starts_with(tool->version, "Verilator "))
        return fail(why, "%s is not Verilator", tool->path) || no_build(why);
    if (!(tool->root = ask(tool->path, "--getenv VERILATOR_ROOT", why)))
        return false;
    char *memo = format_string("%s\n%s", tool->version, tool->root);
    bool written = cache_write(memo_path, memo, strlen(memo), why);
    free(memo);
    return written;
}

static bool read_memo(verilator *tool, const char *memo_path) {
    byte_buffer memo = {0};
    if (!cache_read(memo_path, &memo))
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
    char *memo_path = cache_path("verilators", &identity, "", why);
    bool known = memo_path && (read_memo(tool, memo_path) || ask_version(tool, memo_path, why));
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
