// A night for its readers: a tally that has been judged, and the forms in which it is written.
#ifndef HARNESS_NIGHTLY_REPORT_REPORT_H
#define HARNESS_NIGHTLY_REPORT_REPORT_H

#include <stdio.h>

#include "harness/nightly/line_coverage.h"
#include "harness/nightly/tally.h"

// From the most urgent down. The last two hold cases that were not checked.
typedef enum { BUCKET_NEW, BUCKET_KNOWN, BUCKET_WAIVED, BUCKET_ERROR, BUCKET_SKIPPED } bucket_state;

typedef struct {
    const bucket *bucket;
    bucket_state state;
    bool is_known;
    const char *waiver; // Its reason, or NULL.
} judged_bucket;

typedef struct {
    tally *night; // Its traces' names have become paths.
    run_verdict verdict;
    bool build_failed;
    char *headline;
    string_list problems; // What keeps it from passing, besides its cases.
    string_list notes;
    night_totals totals;
    uint64_t planned, files_left_out, seeds_left_out; // Open seeds count in none of these.
    LIST_OF(judged_bucket) buckets;                   // By urgency.
    uint64_t bins, bins_hit;
    line_report lines;
} night_summary;

typedef struct {
    const char *const *directories; // Where the traces are.
    size_t count;
    bool is_whole_night; // So a shard that is not there is missing.
} summary_sources;

night_summary *summary_create(tally *night, summary_sources sources); // Takes the tally.
void summary_destroy(night_summary *summary);
// The path in the first directory that has this trace, else in the last.
char *summary_find_trace(summary_sources sources, const char *name);

const char *verdict_heading(run_verdict verdict); // "PASS"
int summary_exit_code(const night_summary *summary);
earlier_night summary_for_trend(const night_summary *summary); // Its texts are borrowed.
const char *bucket_state_name(const judged_bucket *judged);    // "new", or a verdict.
// "fixed" or "unchecked"; NULL if the night met the bucket again.
const char *absent_status(const tally *night, const baseline_bucket *earlier);
bool waiver_is_used(const tally *night, const waiver *each);
char *replay_line(const tally *night, const char *trace);

char *best_replay_line(const tally *night, const example *first); // The shrunk trace's, if any.

json_t *summary_to_json(const night_summary *summary);
void text_print(const night_summary *summary, FILE *out);
void junit_print(const night_summary *summary, FILE *out);
void page_print(const night_summary *summary, FILE *out);

#endif
