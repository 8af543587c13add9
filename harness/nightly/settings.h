// What a night is asked to do, as one JSON object with the keys of a plan file
// (docs/reference/nightly.md).
#ifndef HARNESS_NIGHTLY_SETTINGS_H
#define HARNESS_NIGHTLY_SETTINGS_H

#include "harness/design/design_options.h"

// Reads and checks a plan file. Its paths, which are relative to the file, come back absolute.
json_t *settings_read(const char *path, failure *why);

// Checks `flags`, which has a plan's keys, and lets it and `options` override `settings`.
// Afterwards "designs" is set, and each design has a "dut" and a "name" of its own.
bool settings_override(json_t *settings, json_t *flags, const design_options *options,
                       failure *why);

#endif
