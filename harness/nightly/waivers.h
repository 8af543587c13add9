// Waivers keep known buckets from failing a night.
#ifndef HARNESS_NIGHTLY_WAIVERS_H
#define HARNESS_NIGHTLY_WAIVERS_H

#include <jansson.h>

#include "harness/support/failure.h"

// An array of {"signature", "reason"} and an optional "design".
json_t *waivers_read(const char *path, failure *why);

bool waiver_covers(const json_t *waiver, const json_t *bucket);

#endif
