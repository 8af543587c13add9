#include "harness/wrap/shim.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/result/run_result.h"
#include "harness/support/digest.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/tool_process.h"
#include "harness/verilator/passive_flags.h"

enum { EXIT_BY_SIGNAL = 128, MOST_TEXT_BYTES = 1 << 30 };

static const char marker_text[] = "lockstep finds its target here";

static const record_member shim_members[] = {
    MEMBER(shim, verilator, MEMBER_TEXT), MEMBER(shim, flags, MEMBER_TEXTS),
    MEMBER(shim, modules, MEMBER_TEXTS),  MEMBER(shim, stamp, MEMBER_TEXT),
    MEMBER(shim, results, MEMBER_TEXT),   {0}};
static const record_layout shim_layout = LAYOUT(shim, shim_members);

void shim_free(shim *self) {
    record_clear(&shim_layout, self);
}

int run_in_foreground(char **command, bool stdout_to_stderr, failure *why) {
    sigset_t awaited, previous;
    sigemptyset(&awaited);
    for (const int *each = (const int[]){SIGCHLD, SIGINT, SIGTERM, SIGHUP, 0}; *each; each++)
        sigaddset(&awaited, *each);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &previous);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &previous);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (stdout_to_stderr)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    fflush(NULL);
    pid_t process;
    int status = 0,
        error = posix_spawnp(&process, command[0], &actions, &attributes, command, environ);
    bool was_stopped = false;
    for (siginfo_t taken; !error && waitpid(process, &status, WNOHANG) == 0;) {
        if (sigwaitinfo(&awaited, &taken) < 0 || taken.si_signo == SIGCHLD)
            continue;
        was_stopped = true;
        if (taken.si_code != SI_KERNEL) // A terminal's signal has reached it already.
            kill(process, taken.si_signo);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    if (error)
        return fail(why, "%s: %s", command[0], strerror(error)) - 1;
    if (WIFSIGNALED(status))
        return EXIT_BY_SIGNAL + WTERMSIG(status);
    return WEXITSTATUS(status) || !was_stopped ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + SIGINT;
}

// Frees `text`.
static bool write_in(const char *directory, const char *name, char *text, failure *why) {
    char *path = path_join(directory, name);
    bool written = directory_create_for(path, why) && file_replace(path, text, strlen(text), why) &&
                   (!starts_with(text, "#!") || chmod(path, 0755) == 0 ||
                    fail(why, "%s: %s", path, strerror(errno)));
    free(path);
    free(text);
    return written;
}

// Verilator's preprocessor resolves the names that a binding gives its module.
static bool read_probes(shim *self, failure *why) {
    string_list command = {0}, words = {0};
    strings_add(&command, self->verilator);
    strings_add_words(&command, "-E -P");
    strings_add_all(&command, &self->flags);
    char *text = NULL;
    bool is_read = tool_run(&command, &text, why);
    strings_add_words(&words, is_read ? text : "");
    for (size_t i = 1; i < words.count; i++)
        if (strcmp(words.items[i - 1], "bind") == 0)
            strings_add_once(&self->modules, words.items[i]);
    digest sum = {0};
    digest_strings(&sum, &words);
    digest_strings(&sum, &self->flags);
    self->stamp = format_string(STAMP_PREFIX "%.12s", sum.hex);
    strings_take(&self->flags, format_string("-D%s", self->stamp));
    free(text);
    strings_free(&words);
    strings_free(&command);
    return is_read &&
           (self->modules.count ||
            fail(why,
                 "the binding's probes have no `bind`, so they cannot join another testbench"));
}

// Verilator makes up a module that is only bound to, so the marker must also refer to it.
static char *marker_source(const shim *self) {
    byte_buffer text = {0};
    buffer_print(&text, "/* verilator lint_off TIMESCALEMOD */\n");
    for (size_t i = 0; i < self->modules.count; i++)
        buffer_print(&text,
                     "module lockstep_marker_%1$zu;\n  bit flag = 0;\n"
                     "  initial $display(\"%2$s %%b\", %3$s.u_lockstep_marker.flag);\nendmodule\n"
                     "bind %3$s lockstep_marker_%1$zu u_lockstep_marker ();\n",
                     i, marker_text, self->modules.items[i]);
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

bool shim_install(shim *self, const design_options *design, const char *directory, failure *why) {
    const char *wanted = getenv("VERILATOR");
    char *found = path_find_program(wanted = wanted && *wanted ? wanted : "verilator");
    *self = (shim){.verilator = found ? path_absolute(found) : NULL,
                   .results = path_join(directory, "results")};
    free(found);
    if (!self->verilator)
        return fail(why, "%s is not on PATH; `lockstep doctor` says how to get it", wanted);
    if (!passive_flags(design, &self->flags, why) || !read_probes(self, why))
        return false;
    char *own = realpath("/proc/self/exe", NULL), *command = shell_word(own ? own : "lockstep"),
         *place = shell_word(directory);
    json_t *settings = record_to_json(&shim_layout, self);
    bool written = write_in(directory, "bin/verilator",
                            format_string("#!/bin/sh\nexec %s wrap " SHIM_OPTION " %s -- \"$@\"\n",
                                          command, place),
                            why) &&
                   write_in(directory, "lockstep_marker.sv", marker_source(self), why) &&
                   write_in(directory, "shim.json", json_dumps(settings, 0), why) &&
                   directory_create(self->results, why);
    json_decref(settings);
    free(place);
    free(command);
    free(own);
    return written;
}

// Verilator takes each option with one dash or two.
static bool has_option(char **arguments, const char *names) {
    string_list known = {0};
    strings_add_words(&known, names);
    bool found = false;
    for (; *arguments && !found; arguments++)
        found = **arguments == '-' && strings_contain(&known, *arguments + strspn(*arguments, "-"));
    strings_free(&known);
    return found;
}

static string_list real_command(const shim *self, char **arguments) {
    string_list command = {0};
    strings_add(&command, self->verilator);
    while (*arguments)
        strings_add(&command, *arguments++);
    return command;
}

// A runner that keys its cache by the version then keeps probed and plain builds apart.
static int print_version(const shim *self, const string_list *command) {
    char *text = NULL;
    if (!tool_run(command, &text, &(failure){0}))
        return EXIT_FAILURE;
    size_t first_line = strcspn(text, "\n");
    printf("%.*s (%s)%s", (int)first_line, text, self->stamp, text + first_line);
    free(text);
    return EXIT_SUCCESS;
}

static bool some_file_holds(const char *directory, const char *ending, const char *wanted) {
    string_list paths = {0};
    paths_in(directory, &paths, &(failure){0});
    bool found = false;
    for (size_t i = 0; !found && i < paths.count; i++) {
        byte_buffer text = {0};
        found = ends_with(paths.items[i], ending) &&
                file_read(paths.items[i], MOST_TEXT_BYTES, &text, &(failure){0}) &&
                strstr((char *)text.bytes, wanted);
        buffer_free(&text);
    }
    strings_free(&paths);
    return found;
}

// Only Verilator knows what its command elaborates. So it translates the design once, out of sight
// and with nothing compiled, with a marker bound where the probes would be.
static bool needs_probes(const shim *self, const char *directory, char **arguments) {
    char *scratch = format_string("%s/trial-XXXXXX", directory), *output = NULL;
    string_list command = {0}, given = real_command(self, arguments);
    strings_add_words(&command, "/usr/bin/env MAKE=true");
    strings_add_all(&command, &given);
    strings_take(&command, path_join(directory, "lockstep_marker.sv"));
    strings_add_words(&command, "-Wno-fatal --MMD --Mdir");
    strings_add(&command, mkdtemp(scratch) ? scratch : "");
    tool_process trial;
    bool is_needed = tool_start(&trial, &command, &(failure){0}) && tool_finish(&trial, &output) &&
                     some_file_holds(scratch, ".cpp", marker_text) &&
                     !some_file_holds(scratch, "__ver.d", PROBE_PACKAGE);
    directory_remove(scratch);
    strings_free(&given);
    strings_free(&command);
    free(output);
    free(scratch);
    return is_needed;
}

// A runner may skip the tests of a design that does not build, which would leave them unchecked.
static void note_failed_build(const shim *self, const string_list *command) {
    run_result *result = result_new(VERDICT_ERROR, NULL);
    result_explain(result,
                   "a design that holds %s did not build with the probes; the command's output has "
                   "Verilator's message",
                   self->modules.items[0]);
    json_t *line = json_array();
    for (size_t i = 0; i < command->count - self->flags.count; i++)
        json_array_append_new(line, text_to_json(i ? command->items[i] : "verilator"));
    result_attach(result, "command_line", line);
    json_t *verdict = result_into_json(result);
    char *name = format_string("build-%d.json", getpid());
    write_in(self->results, name, json_dumps(verdict, 0), &(failure){0});
    free(name);
    json_decref(verdict);
}

int shim_main(const char *directory, char **arguments) {
    char *path = path_join(directory, "shim.json");
    json_t *settings = json_load_file(path, 0, NULL);
    shim self = {0};
    failure why;
    int exit_code = -1;
    if (record_from_json(&shim_layout, settings, &self, &why) && self.verilator &&
        self.modules.count) {
        string_list command = real_command(&self, arguments);
        bool is_probed = *arguments &&
                         !has_option(arguments, "version V help getenv get-supported E lint-only "
                                                "xml-only json-only dpi-hdr-only") &&
                         needs_probes(&self, directory, arguments);
        if (is_probed)
            strings_add_all(&command, &self.flags);
        exit_code = has_option(arguments, "version V")
                        ? print_version(&self, &command)
                        : run_in_foreground(command.items, false, &why);
        if (is_probed && exit_code)
            note_failed_build(&self, &command);
        strings_free(&command);
    } else {
        fail(&why, "%s: the `lockstep wrap` that made this verilator has ended", directory);
    }
    if (exit_code < 0)
        fprintf(stderr, "lockstep: %s\n", why.message);
    shim_free(&self);
    json_decref(settings);
    free(path);
    return exit_code < 0 ? EXIT_BAD_INPUT : exit_code;
}
