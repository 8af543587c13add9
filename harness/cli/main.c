#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/design/binding.h"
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
          "Checks accelerator RTL against a reference model, instruction by instruction.\n\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-9s %s\n", (*each)->name, (*each)->summary);
    fputs("\nInstruction sets, for --isa:", out);
    for (size_t i = 0; isa_builtin_at(i); i++)
        fprintf(out, i ? ", %s" : " %s (the default)", isa_builtin_at(i)->name);
    fputs("\nBundled designs, for --dut:", out);
    string_list designs = {0};
    bindings_list_bundled(&designs, &(failure){0});
    for (size_t i = 0; i < designs.count; i++)
        fprintf(out, "%s %s", i ? "," : "", designs.items[i]);
    strings_free(&designs);
    fputs("\n\n`lockstep COMMAND --help` describes a command.\n\n"
          "Example:\n  lockstep run --seed 1\n",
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
    cli_open_output(argc, argv);
    design_mutator = &source_mutator;
    return cli_close_output(dispatch(argc, argv));
}
