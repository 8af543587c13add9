// Runs a user's own regression with our probes in its builds, and reports it as a night.
#ifndef HARNESS_WRAP_WRAP_H
#define HARNESS_WRAP_WRAP_H

#include "harness/design/design_options.h"
#include "harness/nightly/report/report.h"

typedef struct {
    design_options design;
    const char *directory;   // Absolute.
    const char *waivers;     // Or NULL.
    char **command;          // Ends with NULL.
    bool keeps_stdout_clear; // The command's goes to stderr.
} wrap_options;

// Returns the summary that it wrote. NULL if the command could not start, or nothing could be
// saved.
night_summary *wrap_run(const wrap_options *options, failure *why);

#endif
