#ifndef HARNESS_NIGHTLY_REPORT_VERDICT_H
#define HARNESS_NIGHTLY_REPORT_VERDICT_H

#include <jansson.h>
#include <stdbool.h>

// Judges a summary that has its totals and findings. Sets "verdict", "headline", "problems" (what
// keeps it from passing, besides cases), "notes", and the fields that describe its worst finding.
void verdict_add(json_t *summary, const json_t *tally, bool is_whole_night);

#endif
