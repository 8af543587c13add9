#ifndef HARNESS_CLI_OUTPUT_H
#define HARNESS_CLI_OUTPUT_H

// Looks ahead for --json and --git-bisect, which also decide how bad usage is reported.
void output_choose_form(int argc, char **argv);

// Flushes stdout, and returns the exit code, which a failed write changes.
int output_close(int exit_code);

#endif
