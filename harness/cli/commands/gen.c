#include <stdlib.h>

#include "harness/gen/gen.h"

#include "harness/case/case_files.h"
#include "harness/cli/cli.h"
#include "harness/support/json_fields.h"

enum {
    KEY_ISA = 256,
    KEY_SEED,
    KEY_LENGTH,
    KEY_WORKLOAD,
    KEY_PORTABLE,
    KEY_DIVERGENCES,
    KEY_JUNK,
    KEY_TEXT
};

typedef struct {
    const char *isa_name;
    gen_options generator;
    bool has_seed;
    program_form form;
    const char *directory;
} gen_arguments;

static const struct argp_option options[] = {
    {"isa", KEY_ISA, "ISA", 0, "A built-in instruction set (otpu); not needed with --reference", 0},
    {"seed", KEY_SEED, "N", 0, "The same seed and options give the same case", 0},
    {"length", KEY_LENGTH, "N", 0, "Instructions that each slice executes (200 for most seeds)", 0},
    {"output", 'o', "CASE", 0, "The directory to write", 0},
    {"workload", KEY_WORKLOAD, "NAME", 0,
     "A realistic program, such as attention, instead of a random one", 0},
    {"portable", KEY_PORTABLE, 0, 0, "Depend on nothing that the specification leaves open", 0},
    {"known-divergences", KEY_DIVERGENCES, 0, 0,
     "Also make what the real design is known to get wrong", 0},
    {"junk", KEY_JUNK, 0, 0, "Put junk in the words that an instruction does not use", 0},
    {"text", KEY_TEXT, 0, 0, "Write programs as assembly, not hex", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    gen_arguments *own = state->input;
    switch (key) {
    case KEY_ISA:
        own->isa_name = text;
        return 0;
    case KEY_SEED:
        own->generator.seed = cli_number("--seed", text);
        own->has_seed = true;
        return 0;
    case KEY_LENGTH:
        own->generator.length = cli_number("--length", text);
        if (!own->generator.length)
            cli_usage_error("--length must be at least 1");
        return 0;
    case 'o':
        own->directory = text;
        return 0;
    case KEY_WORKLOAD:
        own->generator.workload = text;
        return 0;
    case KEY_PORTABLE:
        own->generator.portable = true;
        return 0;
    case KEY_DIVERGENCES:
        own->generator.known_divergences = true;
        return 0;
    case KEY_JUNK:
        own->generator.junk = true;
        return 0;
    case KEY_TEXT:
        own->form = PROGRAM_AS_TEXT;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int report(const gen_arguments *own, const test_case *made) {
    if (!cli_wants_json()) {
        printf("wrote %s: %s, %s\n", own->directory, made->isa->name, made->name);
        return EXIT_PASS;
    }
    run_result *result = result_new(VERDICT_PASS, made);
    free(result->case_name);
    result->case_name = copy_string(own->directory);
    result_attach(result, "seed", json_integer((json_int_t)own->generator.seed));
    return cli_finish(result);
}

extern const command gen_command;

static int run_gen(int argc, char **argv) {
    gen_arguments own = {0};
    cli_arguments arguments = cli_parse(&gen_command, argc, argv, &own);
    if (!own.has_seed || !own.directory)
        cli_usage_error("gen needs --seed N and -o CASE");
    failure why;
    const isa *set = isa_choose(own.isa_name, arguments.overrides.reference, &why);
    if (!set)
        return cli_fail(&why);
    isa_config config = gen_default_config(set);
    if (!config_apply_overrides(set, &config, arguments.overrides, &why) ||
        !isa_resolve_config(&config, &why))
        return cli_fail(&why);
    test_case *made = gen_case(set, &config, &own.generator, &why);
    int exit_code = made && case_write(made, own.directory, own.form, &why) ? report(&own, made)
                                                                            : cli_fail(&why);
    case_destroy(made);
    return exit_code;
}

const command gen_command = {
    .name = "gen",
    .summary = "Write a random legal case from a seed",
    .details = "Example:\n  lockstep gen --isa otpu --seed 7 --length 1000 --set S=2 -o seed7",
    .groups = WITH_SET,
    .options = options,
    .parse_option = parse_option,
    .run = run_gen};
