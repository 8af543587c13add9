// What the commands share: option groups, and the way a result or an error ends a command.
#ifndef HARNESS_CLI_CLI_H
#define HARNESS_CLI_CLI_H

#include <argp.h>

#include "harness/case/config.h"
#include "harness/design/design_options.h"
#include "harness/result/run_result.h"

enum { WITH_SET = 1, WITH_DESIGN = 2 };
enum {
    GIT_GOOD = 0,
    GIT_BAD = 1,
    GIT_SKIP = 125,
    GIT_ABORT = 128
}; // As `git bisect run` reads them.

// What cli_parse gathers beside a command's own options.
typedef struct {
    char **operands;
    size_t operand_count;
    config_overrides overrides; // WITH_SET
    design_options design;      // WITH_DESIGN
} cli_arguments;

typedef struct {
    const char *name;
    const char *operands; // For the usage line, such as "CASE".
    const char *summary;  // One line.
    const char *details;  // Shown under the options; ends with an example.
    size_t fewest_operands, most_operands;
    unsigned groups;
    const struct argp_option *options; // Keys are letters, or numbers from 256 up.
    argp_parser_t parse_option;
    int (*run)(int argc, char **argv);
} command;

// Gives `own` to the command's parse_option as state->input. Bad usage ends the process.
cli_arguments cli_parse(const command *self, int argc, char **argv, void *own);
uint64_t cli_number(const char *option, const char *text);  // Likewise for a bad number.
unsigned cli_seconds(const char *option, const char *text); // From 90, 5m or 1h30m.

// Looks ahead for --json and --git-bisect, which also decide how bad usage is reported.
void cli_open_output(int argc, char **argv);
int cli_close_output(int exit_code); // Flushes stdout. A failed write changes the exit code.

bool cli_wants_json(void);
bool cli_serves_git_bisect(void); // Then exit code 128 stands for an error.
void cli_print_json(const json_t *object);

// Takes text for people, which cli_finish prints after the report unless that is an error.
FILE *cli_remarks(void);
FILE *cli_progress(void); // stderr if someone is watching it, else NULL.

// Each prints, as JSON if --json was given, and returns the exit code.
int cli_finish(run_result *result); // Frees it.

int cli_fail(const failure *why);
__attribute__((format(printf, 1, 2))) _Noreturn void cli_usage_error(const char *format, ...);

#endif
