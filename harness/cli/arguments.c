#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/design/design.h"
#include "harness/support/duration.h"
#include "sim/support/alloc.h"

enum {
    KEY_JSON = 1024,
    KEY_SET,
    KEY_DUT,
    KEY_RTL,
    KEY_TOP,
    KEY_REFERENCE,
    KEY_TIMEOUT,
    KEY_MUTANT,
    KEY_KERNEL,
    KEY_PORTS_ONLY,
    KEY_STRICT,
    KEY_TIMING_SEED,
    KEY_MAX_CYCLES,
    KEY_HANG_CYCLES,
    KEY_AUDIT_EVERY
};

static const struct argp_option common_options[] = {
    {"json", KEY_JSON, NULL, 0, "Print one JSON object", -1},
    {"help", 'h', NULL, 0, "Print this help", -1},
    {0}};

static const struct argp_option set_options[] = {
    {"set", KEY_SET, "KEY=VALUE", 0, "Override a configuration key; may be repeated", 0}, {0}};

static const char reference_help[] =
    "Your own model: a C or Python file, a shared object or a simulator's checkout";

static const struct argp_option reference_options[] = {
    {"reference", KEY_REFERENCE, "PATH", 0, reference_help, 0}, {0}};

static const struct argp_option design_group_options[] = {
    {"dut", KEY_DUT, "DESIGN", 0,
     "A binding file, or a bundled design that `lockstep --help` lists", 0},
    {"rtl", KEY_RTL, "PATH", 0, "Your RTL: a file, a directory or a file list; may be repeated", 0},
    {"top", KEY_TOP, "MODULE", 0, "Drive this module, such as a wrapper, not the binding's top", 0},
    {"reference", KEY_REFERENCE, "PATH", 0, reference_help, 0},
    {"mutant", KEY_MUTANT, "NAME", 0, "Switch on one of `lockstep mutants`, or none", 0},
    {"kernel", KEY_KERNEL, "KERNEL", 0, "verilator (the default) or systemc", 0},
    {"ports-only", KEY_PORTS_ONLY, NULL, 0, "Check the design through its ports alone", 0},
    {"strict", KEY_STRICT, "PARTS", OPTION_ARG_OPTIONAL,
     "Also check what the specification leaves open: all of it, or the PARTS between commas", 0},
    {"timing-seed", KEY_TIMING_SEED, "N", 0, "Seed of stalls and of flip-flops' first values", 0},
    {"max-cycles", KEY_MAX_CYCLES, "N", 0, "Stop as incomplete after N cycles", 0},
    {"hang-cycles", KEY_HANG_CYCLES, "N", 0, "Call N silent cycles a hang (10000)", 0},
    {"timeout", KEY_TIMEOUT, "T", 0, "Stop a run that takes longer, such as 90s or 10m", 0},
    {"audit-every", KEY_AUDIT_EVERY, "N", 0,
     "Compare whole arrays every N instructions (1000); 0: only at the end", 0},
    {0}};

// The lists point into argv and last as long as it does.
static cli_arguments gathered;

uint64_t cli_number(const char *option, const char *text) {
    uint64_t value;
    if (!parse_number(text, &value))
        cli_usage_error("%s: '%s' is not a whole number below 2^63", option, text);
    return value;
}

unsigned cli_seconds(const char *option, const char *text) {
    uint64_t seconds;
    if (!parse_duration(text, &seconds))
        cli_usage_error("%s: '%s' is not a duration such as 90, 5m or 1h30m", option, text);
    return (unsigned)smaller(seconds, UINT_MAX);
}

static optional_number given_number(const char *option, const char *text, uint64_t minimum) {
    uint64_t value = cli_number(option, text);
    if (value < minimum)
        cli_usage_error("%s must be at least %u", option, (unsigned)minimum);
    return (optional_number){true, value};
}

static void parse_strict(design_options *wanted, const char *parts) {
    failure why;
    wanted->strict |= !parts;
    if (parts && !strict_parts_add(wanted->strict_parts, parts, &why))
        cli_usage_error("--strict: %s", why.message);
    if (parts && !*wanted->strict_parts)
        cli_usage_error("--strict= names no part; plain --strict means all of them");
}

static error_t parse_shared(int key, char *text, struct argp_state *state) {
    design_options *wanted = &gathered.design;
    switch (key) {
    case 'h':
        argp_help(state->root_argp, stdout, ARGP_HELP_STD_HELP, state->name);
        exit(cli_close_output(EXIT_PASS));
    case KEY_JSON: // Seen by cli_open_output.
        break;
    case KEY_SET:
        gathered.overrides.items[gathered.overrides.count++] = text;
        break;
    case KEY_DUT:
        wanted->dut = text;
        break;
    case KEY_RTL:
        wanted->rtl[wanted->rtl_count++] = text;
        break;
    case KEY_MUTANT:
        wanted->mutant = text;
        break;
    case KEY_KERNEL:
        if (strcmp(text, "verilator") != 0 && strcmp(text, "systemc") != 0)
            cli_usage_error("--kernel: '%s' is neither verilator nor systemc", text);
        wanted->kernel = text;
        break;
    case KEY_PORTS_ONLY:
        wanted->ports_only = true;
        break;
    case KEY_STRICT:
        parse_strict(wanted, text);
        break;
    case KEY_TOP:
        wanted->top = text;
        break;
    case KEY_REFERENCE:
        wanted->reference = text;
        break;
    case KEY_TIMEOUT:
        wanted->timeout = (optional_number){true, cli_seconds("--timeout", text)};
        break;
    case KEY_TIMING_SEED:
        wanted->timing_seed = given_number("--timing-seed", text, 0);
        break;
    case KEY_MAX_CYCLES:
        wanted->max_cycles = given_number("--max-cycles", text, 1);
        break;
    case KEY_HANG_CYCLES:
        wanted->hang_cycles = given_number("--hang-cycles", text, 1);
        break;
    case KEY_AUDIT_EVERY:
        wanted->audit_every = given_number("--audit-every", text, 0);
        break;
    case ARGP_KEY_ARG:
        gathered.operands[gathered.operand_count++] = text;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

// What is wrong with a binding is reported when the design is built.
static const isa *find_reference(const design_options *options) {
    failure why;
    design_facts facts;
    const isa *set = NULL;
    if (options->reference && !(set = isa_load(options->reference, &why)))
        exit(cli_fail(&why));
    if (!set && options->dut && design_describe(options, &facts, &why) && facts.isa->reference)
        set = facts.isa;
    return set;
}

cli_arguments cli_parse(const command *self, int argc, char **argv, void *own) {
    static const struct argp common = {.options = common_options, .parser = parse_shared};
    static const struct argp set = {.options = set_options, .parser = parse_shared};
    static const struct argp design_group = {.options = design_group_options,
                                             .parser = parse_shared};
    static const struct argp reference = {.options = reference_options, .parser = parse_shared};
    struct argp_child children[4] = {{.argp = &common}}, *next_child = children + 1;
    if (self->groups & WITH_SET)
        *next_child++ = (struct argp_child){.argp = &set};
    if (self->groups == WITH_SET)
        *next_child++ = (struct argp_child){.argp = &reference};
    if (self->groups & WITH_DESIGN)
        *next_child =
            (struct argp_child){.argp = &design_group, .header = "The design:", .group = 1};

    gathered.operands = allocate_zeroed((size_t)argc, sizeof(char *));
    gathered.overrides.items = allocate_zeroed((size_t)argc, sizeof(char *));
    gathered.design.rtl = allocate_zeroed((size_t)argc, sizeof(char *));
    argv[0] = format_string("lockstep %s", self->name);
    char *help = format_string("%s.\v%s", self->summary, self->details);
    struct argp parser = {self->options, self->parse_option, self->operands, help, children, NULL,
                          NULL};
    if (argp_parse(&parser, argc, argv, ARGP_NO_EXIT | ARGP_NO_HELP, NULL, own) != 0)
        cli_usage_error("bad usage of `%s`", argv[0]);
    free(help);

    if (gathered.operand_count < self->fewest_operands)
        cli_usage_error("`%s` needs %s", argv[0], self->operands);
    if (gathered.operand_count > self->most_operands)
        cli_usage_error("`%s` did not expect '%s'", argv[0],
                        gathered.operands[self->most_operands]);
    gathered.overrides.reference = find_reference(&gathered.design);
    return gathered;
}
