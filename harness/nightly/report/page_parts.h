// The pieces of the HTML page. It has no script and loads nothing.
#ifndef HARNESS_NIGHTLY_REPORT_PAGE_PARTS_H
#define HARNESS_NIGHTLY_REPORT_PAGE_PARTS_H

#include <jansson.h>
#include <stdio.h>

extern const char page_style[];

void page_print_findings(const json_t *summary, FILE *out);
void page_print_coverage(const json_t *summary, FILE *out);

void page_print_tile(const json_t *divergence, FILE *out);
// `divergence` marks its instruction and its cycle; it may be NULL.
void page_print_timeline(const json_t *timeline, const json_t *divergence, FILE *out);

#endif
