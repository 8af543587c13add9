// Makes one report of the shards of a night.
#ifndef HARNESS_NIGHTLY_MERGE_H
#define HARNESS_NIGHTLY_MERGE_H

#include "harness/nightly/report/report.h"

typedef struct {
    const char *const *directories; // Absolute, as is the next.
    size_t count;
    const char *output;  // Gets the reports, the tally and the traces; NULL: nothing is written.
    const char *waivers; // A file to use in place of the night's own waivers, or NULL.
    double min_coverage; // Likewise; below 0: the night's own.
} merge_options;

// Missing shards make the night incomplete; a shard given twice, or shards of
// different nights, are a failure.
night_summary *merge_shards(merge_options options, failure *why);

#endif
