#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/cli/cli.h"
#include "harness/result/report.h"

static struct {
    FILE *stream;
    char *text;
    size_t size;
} remarks;

static bool wants_json, serves_git_bisect;
static pid_t command_process; // Until the command has its exit code.
static volatile sig_atomic_t has_lost_reader;

static void note_lost_reader(int signal_number) {
    (void)signal_number;
    has_lost_reader = true;
}

// Whoever closes our output, or stops reading it, still wants the exit code.
static void tolerate_closed_output(void) {
    // Otherwise the next file opened would take a closed stream's place.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            exit(EXIT_BAD_INPUT);
    // The programs that we start would inherit SIG_IGN, but not a handler.
    signal(SIGPIPE, note_lost_reader);
}

// An error that ends the process on the spot, such as a lack of memory, must not read as "bad".
static void stop_git(int status, void *unused) {
    (void)unused;
    if (status != EXIT_PASS && getpid() == command_process) {
        fflush(NULL);
        _exit(GIT_ABORT);
    }
}

void cli_open_output(int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        wants_json |= strcmp(argv[i], "--json") == 0;
        // argp takes any unique start of an option's name.
        serves_git_bisect |= starts_with(argv[i], "--g") && starts_with("--git-bisect", argv[i]);
    }
    command_process = getpid();
    if (serves_git_bisect)
        on_exit(stop_git, NULL);
    tolerate_closed_output();
}

int cli_close_output(int exit_code) {
    command_process = 0;
    if ((fflush(stdout) == 0 && !ferror(stdout)) || (has_lost_reader && !serves_git_bisect))
        return exit_code;
    fprintf(stderr, "lockstep: standard output: %s\n", strerror(errno));
    return serves_git_bisect ? GIT_ABORT : EXIT_BAD_INPUT;
}

bool cli_serves_git_bisect(void) {
    return serves_git_bisect;
}

bool cli_wants_json(void) {
    return wants_json;
}

void cli_print_json(const json_t *object) {
    json_dumpf(object, stdout, 0);
    putchar('\n');
}

FILE *cli_remarks(void) {
    if (!remarks.stream && !(remarks.stream = open_memstream(&remarks.text, &remarks.size)))
        out_of_memory();
    return remarks.stream;
}

FILE *cli_progress(void) {
    return isatty(STDERR_FILENO) ? stderr : NULL;
}

int cli_finish(run_result *result) {
    if (wants_json) {
        json_t *object = result_to_json(result);
        cli_print_json(object);
        json_decref(object);
    }
    if (result->verdict == VERDICT_ERROR) {
        report_print(result, stderr);
    } else if (!wants_json) {
        report_print(result, stdout);
        if (remarks.stream && fflush(remarks.stream) == 0)
            fputs(remarks.text, stdout);
    }
    int exit_code = result_status(result);
    result_free(result);
    return exit_code;
}

int cli_fail(const failure *why) {
    return cli_finish(result_of_failure(why));
}

void cli_usage_error(const char *format, ...) {
    failure why = {.exit_code = EXIT_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.message, sizeof why.message, format, arguments);
    va_end(arguments);
    cli_fail(&why);
    exit(EXIT_BAD_INPUT);
}
