#include <string.h>

#include "harness/cli/cli.h"
#include "harness/support/json_fields.h"
#include "harness/verilator/passive_flags.h"

enum { KEY_DUT = 256, KEY_PORTS_ONLY };

static const struct argp_option options[] = {
    {"dut", KEY_DUT, "DESIGN", 0, "opentpu, npu, a demo design or a binding file", 0},
    {"ports-only", KEY_PORTS_ONLY, NULL, 0, "Check an NPU through its ports alone", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    design_options *wanted = state->input;
    if (key == KEY_DUT)
        wanted->dut = text;
    else if (key == KEY_PORTS_ONLY)
        wanted->ports_only = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

// The flags go through the user's shell, and then through Verilator's makefile.
static bool check_plain(const string_list *flags, failure *why) {
    for (size_t i = 0; i < flags->count; i++)
        if (strpbrk(flags->items[i], " \t\n*?[]$`'\"\\;&|<>()#"))
            return fail(why,
                        "%s: a space or shell character in this path would break Verilator's "
                        "command; move it to a plain path",
                        flags->items[i]);
    return true;
}

static void print_json(const string_list *flags) {
    json_t *answer = json_pack("{sisss[]}", "schema", 1, "verdict", "pass", "flags");
    for (size_t i = 0; i < flags->count; i++)
        json_array_append_new(json_object_get(answer, "flags"), text_to_json(flags->items[i]));
    cli_print_json(answer);
    json_decref(answer);
}

extern const command flags_command;

static int run(int argc, char **argv) {
    design_options wanted = {0};
    cli_parse(&flags_command, argc, argv, &wanted);
    if (!wanted.dut)
        cli_usage_error("`lockstep flags` needs --dut");
    string_list flags = {0};
    failure why;
    bool listed = passive_flags(&wanted, &flags, &why) && check_plain(&flags, &why);
    if (listed && cli_wants_json())
        print_json(&flags);
    for (size_t i = 0; listed && !cli_wants_json() && i < flags.count; i++)
        printf("%s%c", flags.items[i], i + 1 < flags.count ? ' ' : '\n');
    strings_free(&flags);
    return listed ? EXIT_PASS : cli_fail(&why);
}

const command flags_command = {
    .name = "flags",
    .summary = "Print what to add to your own testbench's Verilator command",
    .details = "With these flags the testbench's existing tests run in lockstep: a divergence "
               "prints a report, writes a trace and fails the simulation.\n\nExample:\n"
               "  verilator --binary tb.sv npu.sv $(lockstep flags --dut npu)",
    .options = options,
    .parse_option = parse_option,
    .run = run};
