#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/cli/night_output.h"
#include "harness/nightly/merge.h"
#include "harness/support/paths.h"
#include "harness/support/string_list.h"

enum { KEY_WAIVERS = 256, KEY_MIN_COVERAGE };

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Write the merged page, JSON, JUnit XML and traces here", 0},
    {"waivers", KEY_WAIVERS, "FILE", 0, "Judge by these waivers instead of the night's own", 0},
    {"min-coverage", KEY_MIN_COVERAGE, "PERCENT", 0, "Fail if less was covered", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    merge_options *own = state->input;
    if (key == 'o' && !*text)
        cli_usage_error("-o needs the name of a directory");
    if (key == 'o')
        own->output = text;
    else if (key == KEY_WAIVERS)
        own->waivers = text;
    else if (key == KEY_MIN_COVERAGE)
        own->min_coverage = cli_percentage("--min-coverage", text);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

extern const command report_command;

static int run(int argc, char **argv) {
    merge_options own = {.min_coverage = -1};
    cli_arguments given = cli_parse(&report_command, argc, argv, &own);
    string_list directories = {0};
    for (size_t i = 0; i < given.operand_count; i++)
        strings_take(&directories, path_absolute(given.operands[i]));
    char *output = own.output ? path_absolute(own.output) : NULL;
    failure why;
    night_summary *summary =
        merge_shards((merge_options){(const char *const *)directories.items, directories.count,
                                     output, own.waivers, own.min_coverage},
                     &why);
    int exit_code = summary ? cli_finish_night(summary, own.output, NULL) : cli_fail(&why);
    free(output);
    strings_free(&directories);
    return exit_code;
}

const command report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Merge the shards of a night into one report",
    .details = "Each DIR is the -o directory of a `lockstep nightly`. The exit code is that of the "
               "whole night, and a night with a shard missing does not pass. Without -o, nothing "
               "is written.\n\nExample:\n  lockstep report shard-1 shard-2 -o night",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .parse_option = parse_option,
    .run = run};
