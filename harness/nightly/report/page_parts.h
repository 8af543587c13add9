// The pieces of the HTML page. It has no script and loads nothing.
#ifndef HARNESS_NIGHTLY_REPORT_PAGE_PARTS_H
#define HARNESS_NIGHTLY_REPORT_PAGE_PARTS_H

#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"

// ---- For any page of ours; page_frame.c has the style's classes ----

// Leaves the <header> open. `tone` is a verdict.
void page_begin(const char *command, const char *tone, const char *heading, const char *lead,
                FILE *out);
void page_end(const char *version, FILE *out);
void page_print_figure(short_text value, const char *meaning, FILE *out); // In <div class=figures>.
void page_print_bar(uint64_t part, uint64_t whole, FILE *out);

// ---- For a night's ----

void page_print_buckets(const night_summary *summary, FILE *out);
void page_print_coverage(const night_summary *summary, FILE *out);
void page_print_tile(const rtl_divergence *found, FILE *out);
// `found` marks its instruction and its cycle; it may be NULL.
void page_print_timeline(const instruction_timeline *timeline, const rtl_divergence *found,
                         FILE *out);

#endif
