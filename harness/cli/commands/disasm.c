#include "harness/cli/translate.h"

extern const command disasm_command;

static int run(int argc, char **argv) {
    return translate(&disasm_command, PROGRAM_AS_TEXT, argc, argv);
}

const command disasm_command = {
    .name = "disasm",
    .operands = "CASE|FILE [-o PATH]",
    .summary = "Turn instruction words into assembly text",
    .details = "Without -o it prints each instruction with its pc.\n\nExamples:\n  lockstep disasm "
               "my-case\n  lockstep disasm my-case -o text-case",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = translate_options,
    .parse_option = translate_parse_option,
    .run = run};
