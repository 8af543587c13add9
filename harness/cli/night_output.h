// What the commands that run or report many cases share.
#ifndef HARNESS_CLI_NIGHT_OUTPUT_H
#define HARNESS_CLI_NIGHT_OUTPUT_H

#include "harness/nightly/report/report.h"

// Prints the summary and returns the exit code. `directory` holds its page, and `more` has further
// keys for the JSON; either may be NULL. Takes `summary` and `more`.
int cli_finish_night(night_summary *summary, const char *directory, json_t *more);

enum { MOST_JOBS = 1024 };

// Bad usage ends the process.
double cli_percentage(const char *option, const char *text);
unsigned cli_count(const char *option, const char *text, unsigned most);

void cli_append_flag(json_t *flags, const char *key, const char *text); // To a plan's list.

#endif
