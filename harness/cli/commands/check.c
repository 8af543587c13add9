#include <stdlib.h>

#include "harness/case/case_files.h"
#include "harness/cli/cli.h"
#include "harness/run/run.h"
#include "harness/trace/recording.h"

enum { KEY_EVENTS = 256, KEY_TRACE, KEY_HANG_CYCLES };

typedef struct {
    const char *events, *trace;
    optional_number hang_cycles;
} check_arguments;

static const struct argp_option options[] = {
    {"events", KEY_EVENTS, "FILE", 0, "The event log, plain or gzip", 0},
    {"trace", KEY_TRACE, "FILE", 0, "Where a divergence leaves its trace (below traces/out/)", 0},
    {"hang-cycles", KEY_HANG_CYCLES, "N", 0, "Call N silent cycles a hang (10000)", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    check_arguments *own = state->input;
    if (key == KEY_EVENTS)
        own->events = text;
    else if (key == KEY_TRACE)
        own->trace = text;
    else if (key == KEY_HANG_CYCLES)
        own->hang_cycles = (optional_number){true, cli_number("--hang-cycles", text)};
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

extern const command check_command;

static int check(int argc, char **argv) {
    check_arguments own = {0};
    cli_arguments given = cli_parse(&check_command, argc, argv, &own);
    if (!own.events)
        cli_usage_error("`lockstep check` needs --events FILE");
    if (!number_or(own.hang_cycles, 1))
        cli_usage_error("--hang-cycles must be at least 1");
    failure why;
    test_case *source = case_read(given.operands[0], given.overrides, &why);
    if (!source)
        return cli_fail(&why);
    char *trace_path = own.trace ? copy_string(own.trace) : recording_default_path(own.events);
    run_result *result = check_event_log(source, own.events, own.hang_cycles, trace_path);
    free(trace_path);
    case_destroy(source);
    return cli_finish(result);
}

const command check_command = {
    .name = "check",
    .operands = "CASE --events FILE",
    .summary = "Check a recorded event log against the model",
    .details = "The checker is the one of a live run, but a log holds no array contents, so there "
               "is no audit.\n\nExample:\n  lockstep check my-case --events events.txt.gz",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = options,
    .parse_option = parse_option,
    .run = check};
