#include "harness/cli/translate.h"

extern const command asm_command;

static int run(int argc, char **argv) {
    return translate(&asm_command, PROGRAM_AS_HEX, argc, argv);
}

const command asm_command = {
    .name = "asm",
    .operands = "CASE|FILE [-o PATH]",
    .summary = "Turn assembly text into instruction words",
    .details = "Without -o it prints each instruction with its pc.\n\nExamples:\n  lockstep asm "
               "text-case -o hex-case\n  lockstep asm kernel.s -o prog_0.hex",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = WITH_SET,
    .options = translate_options,
    .parse_option = translate_parse_option,
    .run = run};
