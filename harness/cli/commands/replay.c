#include "harness/debug/replay.h"

#include <stdlib.h>

#include "harness/cli/trace_input.h"
#include "harness/verilator/toolchain.h"

enum { KEY_OFFLINE = 256, KEY_WAVE, KEY_WAVE_CYCLES, KEY_GIT_BISECT, KEY_TRACE };

typedef struct {
    bool is_offline, is_for_git;
    replay_options replay;
} replay_arguments;

static const struct argp_option options[] = {
    {"offline", KEY_OFFLINE, NULL, 0, "Check the recorded events again; needs no Verilator", 0},
    {"wave", KEY_WAVE, "FILE", 0,
     "Write an FST of the cycles around the divergence, and a .gtkw file beside it", 0},
    {"wave-cycles", KEY_WAVE_CYCLES, "N", 0, "Start the waves N cycles before the divergence", 0},
    {"git-bisect", KEY_GIT_BISECT, NULL, 0,
     "Exit 0 if it is gone, 1 if the same, 125 for another failure or no build, 128 for bad usage "
     "or a missing tool",
     0},
    {"trace", KEY_TRACE, "FILE", 0, "Write a new trace if this run diverges", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    replay_arguments *own = state->input;
    switch (key) {
    case KEY_OFFLINE:
        own->is_offline = true;
        break;
    case KEY_WAVE:
        own->replay.wave_path = text;
        break;
    case KEY_WAVE_CYCLES:
        if (!(own->replay.wave_cycles = cli_number("--wave-cycles", text)))
            cli_usage_error("--wave-cycles must be at least 1");
        break;
    case KEY_GIT_BISECT:
        own->is_for_git = true;
        break;
    case KEY_TRACE:
        own->replay.trace_path = text;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void check_usage(const replay_arguments *own, const cli_arguments *given) {
    if (own->is_offline && (own->replay.wave_path || own->replay.trace_path || own->is_for_git ||
                            given->overrides.count))
        cli_usage_error("--offline runs no design, so it cannot go with --wave, --trace, --set or "
                        "--git-bisect");
    if (own->replay.wave_cycles && !own->replay.wave_path)
        cli_usage_error("--wave-cycles goes with --wave FILE");
    cli_protect_input(given, "--wave", own->replay.wave_path);
    cli_protect_input(given, "--trace", own->replay.trace_path);
}

static bool has_tools(void) {
    failure why;
    verilator tool = {0};
    compiler cxx = {0};
    char *make = make_find(&why);
    bool are_found = make && verilator_find(&tool, &why) && compiler_find(&cxx, &why);
    verilator_free(&tool);
    free(cxx.command);
    free(make);
    return are_found;
}

// A commit may lack a source file or not build, and is skipped. What no commit can mend stops git.
static int git_code_without_build(const cli_arguments *given, const failure *why) {
    const design_options *wanted = &given->design;
    design_facts facts;
    bool is_bundled = !wanted->dut || binding_is_bundled(wanted->dut);
    bool has_binding = !wanted->dut || design_describe(wanted, &facts, &(failure){0});
    bool is_about_sources =
        (wanted->rtl_count || !is_bundled) && !design_options_mutant(wanted) && has_binding;
    return has_tools() && (why->exit_code == EXIT_NO_BUILD || is_about_sources) ? GIT_SKIP
                                                                                : GIT_ABORT;
}

static int replay_on_design(const replay_arguments *own, const cli_arguments *given,
                            const trace *recorded) {
    failure why;
    design *built = cli_prepare_design(given, recorded,
                                       own->replay.wave_path ? BUILD_WAVES : BUILD_PROBED, &why);
    if (!built) {
        int exit_code = cli_fail(&why);
        return own->is_for_git ? git_code_without_build(given, &why) : exit_code;
    }
    replay_outcome outcome;
    int exit_code = cli_finish(replay_live(recorded, built, &own->replay, &outcome, cli_remarks()));
    design_destroy(built);
    if (!own->is_for_git)
        return exit_code;
    return outcome == REPLAY_GONE ? GIT_GOOD : outcome == REPLAY_SAME ? GIT_BAD : GIT_SKIP;
}

extern const command replay_command;

static int run(int argc, char **argv) {
    replay_arguments own = {0};
    cli_arguments given = cli_parse(&replay_command, argc, argv, &own);
    check_usage(&own, &given);
    own.replay.keeps_power_up = given.design.timing_seed.given;
    trace recorded;
    failure why;
    if (!cli_read_trace(&given, &recorded, &why)) {
        int exit_code = cli_fail(&why);
        return own.is_for_git ? GIT_ABORT : exit_code;
    }
    int exit_code = own.is_offline ? cli_finish(replay_recorded_events(&recorded, cli_remarks()))
                                   : replay_on_design(&own, &given, &recorded);
    cli_release_trace(&given, &recorded);
    return exit_code;
}

const command replay_command = {
    .name = "replay",
    .operands = "TRACE",
    .summary = "Run a trace again, and say whether it fails the same way",
    .details =
        "The design, its stalls and the host's writes are those recorded, unless options say "
        "otherwise.\n\nExample:\n"
        "  lockstep replay night.trace --wave night.fst\n"
        "  git bisect run lockstep replay --git-bisect ~/night.trace --rtl rtl",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
