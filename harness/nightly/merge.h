// Makes one report of the shards of a night.
#ifndef HARNESS_NIGHTLY_MERGE_H
#define HARNESS_NIGHTLY_MERGE_H

#include <jansson.h>

#include "harness/support/failure.h"

typedef struct {
    const char *const *directories; // Absolute, as is the next.
    size_t count;
    const char *output;  // Gets the reports, the tally and the traces; NULL: nothing is written.
    const char *waivers; // A file to use in place of the night's own waivers, or NULL.
} merge_options;

// Returns the summary. Missing shards make it incomplete; a shard given twice, or shards of
// different nights, are a failure.
json_t *merge_shards(merge_options options, failure *why);

#endif
