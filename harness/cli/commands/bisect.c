#include "harness/debug/bisect.h"
#include "harness/case/case_files.h"
#include "harness/cli/trace_input.h"
#include "harness/run/run.h"
#include "harness/support/paths.h"

enum { KEY_BLACK_BOX = 256, KEY_TIME, KEY_TRACE, DEFAULT_BUDGET_SECONDS = 120 };

typedef struct {
    bool is_black_box;
    const char *trace_path;
    black_box_options black_box;
} bisect_arguments;

static const struct argp_option options[] = {
    {"black-box", KEY_BLACK_BOX, NULL, 0, "Use no probes, only the final memories or the ports", 0},
    {"time", KEY_TIME, "DURATION", 0,
     "With --black-box: how long to look for failures that were overwritten (2m)", 0},
    {"trace", KEY_TRACE, "FILE", 0, "Write a trace of the divergence; not with --black-box", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    bisect_arguments *own = state->input;
    if (key == KEY_BLACK_BOX)
        own->is_black_box = true;
    else if (key == KEY_TIME)
        own->black_box.budget_seconds = cli_seconds("--time", text);
    else if (key == KEY_TRACE)
        own->trace_path = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool read_input(cli_arguments *given, trace *input, failure *why) {
    if (!path_is_directory(given->operands[0]))
        return cli_read_trace(given, input, why);
    *input = (trace){.source = case_read(given->operands[0], given->overrides, why)};
    return input->source;
}

static run_result *bisect(const bisect_arguments *own, cli_arguments *given, const trace *input) {
    const test_case *source = input->source;
    // A trace's program may well fault, after the divergence that it records.
    run_result *result = input->result ? NULL : preflight(source);
    if (result)
        return result;
    bool uses_prefixes = own->is_black_box && black_box_suits(source->isa);
    given->design.ports_only |= own->is_black_box && !uses_prefixes;
    failure why;
    design *built =
        cli_prepare_design(given, input, uses_prefixes ? BUILD_BLACK_BOX : BUILD_PROBED, &why);
    if (!built)
        return result_of_failure(&why);
    result = uses_prefixes ? black_box_bisect(source, built, &own->black_box, cli_remarks())
                           : bisect_live(source, built, own->trace_path, cli_remarks());
    design_destroy(built);
    return result;
}

extern const command bisect_command;

static int run(int argc, char **argv) {
    bisect_arguments own = {.black_box = {DEFAULT_BUDGET_SECONDS, cli_progress()}};
    cli_arguments given = cli_parse(&bisect_command, argc, argv, &own);
    if (own.is_black_box && own.trace_path)
        cli_usage_error("--trace: a black box has no events to record");
    cli_protect_input(&given, "--trace", own.trace_path);
    trace input;
    failure why;
    if (!read_input(&given, &input, &why))
        return cli_fail(&why);
    run_result *result = bisect(&own, &given, &input);
    cli_release_trace(&given, &input);
    return cli_finish(result);
}

const command bisect_command = {
    .name = "bisect",
    .operands = "CASE|TRACE",
    .summary = "Find the first wrong instruction when a live check cannot name it",
    .details =
        "For a corrupt array it finds the cycle at which that went wrong, and what ran then. "
        "With --black-box it runs prefixes of the program on RTL that no probe "
        "fits.\n\nExample:\n"
        "  lockstep bisect night.trace\n"
        "  lockstep bisect my-case --black-box --dut my-binding.json",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
