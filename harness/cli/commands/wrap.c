#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/cli/night_output.h"
#include "harness/support/paths.h"
#include "harness/wrap/shim.h"
#include "harness/wrap/wrap.h"

enum { KEY_DUT = 256, KEY_REFERENCE, KEY_PORTS_ONLY, KEY_WAIVERS };

static const struct argp_option options[] = {
    {"dut", KEY_DUT, "DESIGN", 0, "opentpu, npu, a demo design or a binding file", 0},
    {"reference", KEY_REFERENCE, "PATH", 0, "Check against this model or openTPU checkout", 0},
    {"ports-only", KEY_PORTS_ONLY, NULL, 0, "Check a design through its ports alone", 0},
    {"waivers", KEY_WAIVERS, "FILE", 0, "Buckets that do not fail the run, with reasons", 0},
    {"output", 'o', "DIR", 0, "Where the report and the traces go", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    wrap_options *own = state->input;
    if (key == KEY_DUT)
        own->design.dut = text;
    else if (key == KEY_REFERENCE)
        own->design.reference = text;
    else if (key == KEY_PORTS_ONLY)
        own->design.ports_only = true;
    else if (key == KEY_WAIVERS)
        own->waivers = text;
    else if (key == 'o')
        own->directory = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

extern const command wrap_command;

static int run(int argc, char **argv) {
    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0)
        own_count++;
    wrap_options own = {.command = argv + own_count + (own_count < argc),
                        .keeps_stdout_clear = cli_wants_json()};
    if (own_count == 3 && strcmp(argv[1], SHIM_OPTION) == 0)
        return shim_main(argv[2], own.command);
    cli_arguments given = cli_parse(&wrap_command, own_count, argv, &own);
    if (given.operand_count || !*own.command)
        cli_usage_error("`lockstep wrap` needs -- and then the command that runs your tests");
    if (!own.design.dut || !own.directory || !*own.directory)
        cli_usage_error("`lockstep wrap` needs --dut and -o DIR");
    const char *output = own.directory;
    char *directory = path_absolute(output);
    own.directory = directory;
    failure why;
    night_summary *summary = wrap_run(&own, &why);
    free(directory);
    return summary ? cli_finish_night(summary, output, NULL) : cli_fail(&why);
}

const command wrap_command = {
    .name = "wrap",
    .operands = "-- COMMAND...",
    .summary = "Check every simulation of your own regression",
    .details =
        "COMMAND runs with a `verilator` on its PATH that adds the probes to each design that "
        "holds their target. DIR gets a night's report of all the simulations. It exits with 1 "
        "if one diverged, and with 2 if none was checked or only COMMAND failed.\n\nExample:\n"
        "  lockstep wrap --dut opentpu --reference . -o checked -- pytest tests/",
    .most_operands = SIZE_MAX,
    .options = options,
    .parse_option = parse_option,
    .run = run};
