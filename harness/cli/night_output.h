#ifndef HARNESS_CLI_NIGHT_OUTPUT_H
#define HARNESS_CLI_NIGHT_OUTPUT_H

#include <jansson.h>

// Prints a night's summary, takes the reference, and returns the exit code. `directory` holds its
// page, or is NULL.
int cli_finish_night(json_t *summary, const char *directory);

#endif
