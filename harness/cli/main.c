#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/cli/output.h"
#include "harness/mutation/source_mutator.h"

#define COMMAND(name) extern const command name##_command;
#include "harness/cli/commands.def"
#undef COMMAND

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "harness/cli/commands.def"
#undef COMMAND
    NULL};

static void print_overview(FILE *out) {
    fputs("Usage: lockstep COMMAND [OPTION...]\n"
          "Checks accelerator RTL against a C reference model, instruction by instruction.\n\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-9s %s\n", (*each)->name, (*each)->summary);
    fputs("\n`lockstep COMMAND --help` describes a command.\n\n"
          "Example:\n  lockstep run --dut demo-npu --seed 1\n",
          out);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_overview(stdout);
        return EXIT_PASS;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("lockstep " LOCKSTEP_VERSION);
        return EXIT_PASS;
    }
    for (const command *const *each = commands; *each; each++)
        if (!strcmp(argv[1], (*each)->name))
            return (*each)->run(argc - 1, argv + 1);
    cli_usage_error("'%s' is not a command; `lockstep --help` lists them", argv[1]);
}

int main(int argc, char **argv) {
    output_choose_form(argc, argv);
    design_mutator = &source_mutator;
    return output_close(dispatch(argc, argv));
}
