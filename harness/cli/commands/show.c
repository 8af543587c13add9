#include <stdlib.h>
#include <string.h>

#include "harness/case/case_files.h"
#include "harness/cli/cli.h"
#include "harness/debug/explain.h"
#include "harness/debug/rewrite/code.h"
#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"

enum { KEY_EXTRACT = 256, KEY_TEXT, FEW_INSTRUCTIONS = 5 };

typedef struct {
    const char *directory;
    program_form form;
} show_arguments;

static const struct argp_option options[] = {
    {"extract", KEY_EXTRACT, "DIR", 0, "Write the trace's case to DIR", 0},
    {"text", KEY_TEXT, NULL, 0, "With --extract: programs as prog_<s>.s, to read and edit", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    show_arguments *own = state->input;
    if (key == KEY_EXTRACT)
        own->directory = text;
    else if (key == KEY_TEXT)
        own->form = PROGRAM_AS_TEXT;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

// `trace_path` with another ending, as a word for the shell.
static char *sibling(const char *trace_path, const char *ending) {
    const char *dot = strrchr(trace_path, '.');
    size_t stem =
        dot && strcmp(dot, ".trace") == 0 ? (size_t)(dot - trace_path) : strlen(trace_path);
    char *path = format_string("%.*s%s", (int)stem, trace_path, ending), *word = shell_path(path);
    free(path);
    return word;
}

static void suggest(const char *purpose, const char *name, const char *trace_path,
                    const char *option, const char *ending) {
    char *own_name = shell_own_name(), *trace_word = shell_path(trace_path);
    char *output = ending ? sibling(trace_path, ending) : copy_string("");
    fprintf(cli_remarks(), "  # %s\n  %s %s %s%s%s\n", purpose, own_name, name, trace_word, option,
            output);
    free(output);
    free(trace_word);
    free(own_name);
}

static void print_next_steps(const test_case *source, const run_result *result, const char *path) {
    fputs("\nNext\n", cli_remarks());
    if (!has_field(result->design, "dut")) {
        suggest("check the recorded events again", "replay", path, " --offline", NULL);
        fputs("  # the trace names no design: add yours to these, with --dut and --rtl\n",
              cli_remarks());
    }
    if (divergence_involves_corruption(result->divergence))
        suggest("the cycle at which the array went wrong", "bisect", path, "", NULL);
    // Version 1 traces do not say that they are shrunk.
    bool is_short =
        case_instruction_count(source) <= FEW_INSTRUCTIONS && result->retired <= FEW_INSTRUCTIONS;
    if (result->divergence && !result->shrunk && !is_short)
        suggest("a program of a few instructions that fails alike", "shrink", path, " -o ",
                "-small.trace");
    suggest("waves of these cycles", "replay", path, " --wave ", ".fst");
}

extern const command show_command;

static int run(int argc, char **argv) {
    show_arguments own = {0};
    cli_arguments given = cli_parse(&show_command, argc, argv, &own);
    if (own.form == PROGRAM_AS_TEXT && !own.directory)
        cli_usage_error("--text goes with --extract DIR");
    trace recorded;
    failure why;
    if (!trace_read(given.operands[0], &recorded, &why))
        return cli_fail(&why);
    if (own.directory && !case_write(recorded.source, own.directory, own.form, &why)) {
        trace_free(&recorded);
        return cli_fail(&why);
    }
    run_result *result = result_copy(recorded.result);
    result_attach(result, "explanation", explain_trace(&recorded, cli_remarks()));
    result_attach(result, "extracted", text_to_json(own.directory));
    if (recorded.source->isa->is_description)
        fputs("\nOperands are not traced, since `show` does not run your model.\n", cli_remarks());
    if (own.directory)
        fprintf(cli_remarks(), "\nThe case is in %s\n", own.directory);
    print_next_steps(recorded.source, result, given.operands[0]);
    // Those steps take the place of the report's own replay command.
    result_set_trace(result, cli_wants_json() ? given.operands[0] : NULL);
    cli_finish(result);
    trace_free(&recorded);
    return EXIT_PASS;
}

const command show_command = {
    .name = "show",
    .operands = "TRACE",
    .summary = "Explain the divergence in a trace",
    .details = "Prints the report, a map of the wrong elements and their pattern, who last wrote "
               "the operands, and the units against cycles. It needs no Verilator.\n\nExample:\n"
               "  lockstep show night.trace\n"
               "  lockstep show small.trace --extract my-case --text",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = options,
    .parse_option = parse_option,
    .run = run};
