// What a night is asked to do: a plan file (docs/reference/nightly.md) under the command line.
#ifndef HARNESS_NIGHTLY_SETTINGS_H
#define HARNESS_NIGHTLY_SETTINGS_H

#include "harness/design/design_options.h"
#include "harness/nightly/quantities.h"
#include "harness/support/record.h"
#include "harness/support/string_list.h"

typedef struct {
    const char *name;
    design_options options;
    const json_t *configs; // An array, or NULL for the default configuration.
} planned_design;

typedef enum { TUNE_AUTO, TUNE_ON, TUNE_OFF } tune_choice;

// Paths are absolute, and what is not given is NULL or has its default.
typedef struct {
    json_t *document; // All of it as one plan file. It holds the strings.
    LIST_OF(planned_design) designs;
    string_list overrides, cases;
    const char *baseline, *waivers;
    seed_range seeds;
    bool has_own_seeds; // Otherwise they are a default, which the plan may move or drop.
    uint64_t length, budget_seconds, timeout_seconds, memory_bytes;
    double min_coverage;
    tune_choice tune;
    bool line_coverage, shrink, against_builtin;
} night_settings;

// `plan_path` may be NULL. `flags` has a plan's keys; it and `options` override the file. Free
// `settings` even after a failure.
bool settings_read(night_settings *settings, const char *plan_path, json_t *flags,
                   const design_options *options, failure *why);
void settings_free(night_settings *settings);

#endif
