// What the commands that report a night share.
#ifndef HARNESS_CLI_NIGHT_OUTPUT_H
#define HARNESS_CLI_NIGHT_OUTPUT_H

#include "harness/nightly/report/report.h"

// Prints the summary and returns the exit code. `directory` holds its page, and `more` has further
// keys for the JSON; either may be NULL. Takes `summary` and `more`.
int cli_finish_night(night_summary *summary, const char *directory, json_t *more);

double cli_percentage(const char *option, const char *text); // Bad usage ends the process.

#endif
