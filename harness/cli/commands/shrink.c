#include "harness/debug/shrink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/trace_input.h"

enum { KEY_TIME = 256, LINES_SHOWN = 40 };

static const struct argp_option options[] = {
    {"output", 'o', "TRACE", 0, "Where the shrunk trace goes; it always holds the best so far", 0},
    {"time", KEY_TIME, "DURATION", 0, "Stop after this long, such as 90 or 10m", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    shrink_options *own = state->input;
    if (key == 'o')
        own->trace_path = text;
    else if (key == KEY_TIME)
        own->budget_seconds = cli_seconds("--time", text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void print_program(const run_result *result, FILE *out) {
    shrink_summary summary = shrink_summary_of(result);
    fprintf(out, "\nShrunk from %" PRIu64 " instructions to %" PRIu64 " in %" PRIu64 " runs%s:\n",
            summary.instructions_before, summary.instructions, summary.trials,
            summary.finished ? "" : ", when time ran out");
    const char *line = summary.program;
    for (int shown = 0; *line && shown < LINES_SHOWN; shown++) {
        size_t length = strcspn(line, "\n");
        fprintf(out, "  %.*s\n", (int)length, line);
        line += length + 1;
    }
    if (*line)
        fputs("  ... `show --extract DIR --text` gives all of it\n", out);
    free(summary.program);
}

extern const command shrink_command;

static int run(int argc, char **argv) {
    shrink_options own = {.progress = cli_progress()};
    cli_arguments given = cli_parse(&shrink_command, argc, argv, &own);
    if (!own.trace_path)
        cli_usage_error("`lockstep shrink` needs -o TRACE");
    cli_protect_input(&given, "-o", own.trace_path);
    own.keeps_timing_seed = given.design.timing_seed.given;
    trace recorded;
    failure why;
    if (!cli_read_trace(&given, &recorded, &why))
        return cli_fail(&why);
    design *built = cli_prepare_design(&given, &recorded, BUILD_PROBED, &why);
    run_result *result = built ? shrink_trace(&recorded, built, &own, &why) : NULL;
    design_destroy(built);
    cli_release_trace(&given, &recorded);
    if (!result)
        return cli_fail(&why);
    print_program(result, cli_remarks());
    cli_finish(result);
    return EXIT_PASS;
}

const command shrink_command = {
    .name = "shrink",
    .operands = "TRACE -o TRACE",
    .summary = "Reduce a trace to a few instructions that fail alike",
    .details = "The result is a legal program with the same signature. Unless --timing-seed is "
               "given, it may use other stalls than the original.\n\nExample:\n"
               "  lockstep shrink night.trace -o small.trace",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
