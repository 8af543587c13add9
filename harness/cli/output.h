#ifndef HARNESS_CLI_OUTPUT_H
#define HARNESS_CLI_OUTPUT_H

// Looks ahead for --json and --git-bisect, which also decide how bad usage is reported.
void output_choose_form(int argc, char **argv);

#endif
