// A night for its readers. The summary is the JSON that docs/reference/nightly.md describes; the
// other forms are made from it alone.
#ifndef HARNESS_NIGHTLY_REPORT_REPORT_H
#define HARNESS_NIGHTLY_REPORT_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *const *directories; // Where the traces are.
    size_t count;
    bool is_whole_night; // So a shard that is not there is missing.
} summary_sources;

json_t *summary_create(const json_t *tally, summary_sources sources);
// The path in the first directory that has this trace, else in the last.
char *summary_find_trace(summary_sources sources, const char *name);

void text_print(const json_t *summary, FILE *out);
void junit_print(const json_t *summary, FILE *out);
void page_print(const json_t *summary, FILE *out);

#endif
