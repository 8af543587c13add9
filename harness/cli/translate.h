// `asm` and `disasm` are one job, in two directions.
#ifndef HARNESS_CLI_TRANSLATE_H
#define HARNESS_CLI_TRANSLATE_H

#include "harness/case/case_files.h"
#include "harness/cli/cli.h"

extern const struct argp_option translate_options[];
error_t translate_parse_option(int key, char *text, struct argp_state *state);

int translate(const command *self, program_form wanted, int argc, char **argv);

#endif
