// Verilator's line coverage, as {"FILE": {"POINT": was it hit}}. A point is a block of lines.
#ifndef HARNESS_NIGHTLY_LINE_COVERAGE_H
#define HARNESS_NIGHTLY_LINE_COVERAGE_H

#include <jansson.h>
#include <stdio.h>

#include "harness/support/string_list.h"
#include "sim/support/alloc.h"

// What the coverage file at `path` adds to `known`; nothing if the run left no file.
json_t *line_coverage_read(const char *path, const json_t *known);
// Leaves out the files named as those in `paths`, such as a binding's probes.
void line_coverage_drop_files(json_t *part, const string_list *paths);
void line_coverage_merge(json_t *total, const json_t *part);

// A line is hit when every point on it is, in some instance of its module. Verilator never counts
// a block that ends in `return`. Of two states for one line, the later here stands.
enum { LINE_NO_POINT, LINE_HIT, LINE_UNCOUNTED, LINE_MISSED };

typedef struct {
    char *path;
    byte_buffer states;             // By line number.
    string_list source;             // Its lines, if the file can be read here.
    uint64_t lines, hit, uncounted; // `lines` leaves out the uncounted ones.
} file_coverage;

typedef struct {
    file_coverage *files;
    size_t file_count;
    uint64_t lines, hit;
} line_report;

line_report line_report_create(const json_t *total);
void line_report_free(line_report *report);
json_t *line_report_to_json(const line_report *report); // Null if there are no points.
void line_report_print_lcov(const line_report *report, FILE *out);

#endif
