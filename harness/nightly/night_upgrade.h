// The versions of night.json.
#ifndef HARNESS_NIGHTLY_NIGHT_UPGRADE_H
#define HARNESS_NIGHTLY_NIGHT_UPGRADE_H

#include <jansson.h>

enum { NIGHT_SCHEMA = 2 };

// Rewrites a night of version 1, and leaves any other alone. That version kept the names of its
// coverage bins only in its report.json, which may be NULL.
void night_upgrade(json_t *night, const json_t *report);

#endif
