#include "harness/run/run.h"

#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/cli/cli.h"
#include "harness/gen/gen.h"
#include "harness/trace/recording.h"
#include "harness/verilator/build.h"

enum { KEY_SEED = 256, KEY_LENGTH, KEY_ISA, KEY_TRACE, KEY_EVENTS_OUT, KEY_VERBOSE };

typedef struct {
    optional_number seed, length;
    const char *isa_name;
    run_options run;
} run_arguments;

static const struct argp_option options[] = {
    {"seed", KEY_SEED, "N", 0, "Run a generated program instead of a case", 0},
    {"length", KEY_LENGTH, "N", 0, "How many instructions it executes (200 for most seeds)", 0},
    {"isa", KEY_ISA, "ISA", 0, "Its instruction set, if no --dut says", 0},
    {"trace", KEY_TRACE, "FILE", 0, "Where a divergence leaves its trace (below traces/out/)", 0},
    {"events-out", KEY_EVENTS_OUT, "FILE", 0, "Write every event; compressed if FILE ends in .gz",
     0},
    {"verbose", KEY_VERBOSE, NULL, 0,
     "Show what the design's testbench prints even if the run passes", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    run_arguments *own = state->input;
    switch (key) {
    case KEY_SEED:
        own->seed = (optional_number){true, cli_number("--seed", text)};
        break;
    case KEY_LENGTH:
        own->length = (optional_number){true, cli_number("--length", text)};
        if (!own->length.value)
            cli_usage_error("--length must be at least 1");
        break;
    case KEY_ISA:
        own->isa_name = text;
        break;
    case KEY_TRACE:
        own->run.trace_path = text;
        break;
    case KEY_EVENTS_OUT:
        own->run.events_path = text;
        break;
    case KEY_VERBOSE:
        own->run.is_verbose = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static test_case *generate(const run_arguments *own, cli_arguments *given, failure *why) {
    design_options *wanted = &given->design;
    const isa *set = isa_choose(own->isa_name, given->overrides.reference, why);
    if (!set || !(wanted->dut = design_name_for(wanted, set, why)))
        return NULL;
    // Each seed then meets other stalls too, and the same ones as in a nightly run.
    if (!wanted->timing_seed.given)
        wanted->timing_seed = own->seed;
    design_facts facts;
    if (!design_describe(wanted, &facts, why))
        return NULL;
    set = own->isa_name ? set : facts.isa;
    gen_options program = {
        .seed = own->seed.value, .length = own->length.value, .portable = true, facts.promised};
    isa_config config = gen_default_config(set);
    if (!design_apply_mutant_settings(wanted, &config, why) ||
        !config_apply_overrides(set, &config, given->overrides, why) ||
        !isa_resolve_config(&config, why))
        return NULL;
    return gen_case(set, &config, &program, why);
}

static char *default_trace_path(const test_case *source, const design_options *chosen) {
    char *name = format_string("%s-%s%s%s", basename(chosen->dut), source->name,
                               chosen->mutant ? "-" : "", chosen->mutant ? chosen->mutant : "");
    char *path = recording_default_path(name);
    free(name);
    return path;
}

static int run_on_design(const test_case *source, const design_options *wanted, run_options how) {
    run_result *result = preflight(source);
    if (result)
        return cli_finish(result);
    failure why;
    design *built = design_prepare(wanted, source->isa, &source->config, BUILD_PROBED, &why);
    if (!built)
        return cli_fail(&why);
    char *default_path = default_trace_path(source, &built->options);
    how.trace_path = how.trace_path ? how.trace_path : default_path;
    result = run_case(source, built, &how);
    free(default_path);
    design_destroy(built);
    return cli_finish(result);
}

extern const command run_command;

static int run(int argc, char **argv) {
    run_arguments own = {0};
    cli_arguments given = cli_parse(&run_command, argc, argv, &own);
    if (own.seed.given == (given.operand_count > 0))
        cli_usage_error("`lockstep run` needs either a CASE or --seed N");
    if (!own.seed.given && (own.length.given || own.isa_name))
        cli_usage_error("--length and --isa go with --seed, not with a CASE");
    failure why;
    test_case *source = own.seed.given ? generate(&own, &given, &why)
                                       : case_read(given.operands[0], given.overrides, &why);
    if (!source)
        return cli_fail(&why);
    int exit_code = run_on_design(source, &given.design, own.run);
    case_destroy(source);
    return exit_code;
}

const command run_command = {
    .name = "run",
    .operands = "CASE | --seed N",
    .summary = "Run a design in lockstep with the model",
    .details = "The first run of a design builds it with Verilator. A divergence prints a report, "
               "writes a trace and exits with 1.\n\nExample:\n"
               "  lockstep run --seed 7 --length 1000\n"
               "  lockstep run my-case --dut my-binding.json --rtl rtl/files.f",
    .most_operands = 1,
    .groups = WITH_SET | WITH_DESIGN,
    .options = options,
    .parse_option = parse_option,
    .run = run};
