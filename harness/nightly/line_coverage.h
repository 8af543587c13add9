// Verilator's line coverage, as {"FILE": {"POINT": was it hit}}. A point is a block of lines.
#ifndef HARNESS_NIGHTLY_LINE_COVERAGE_H
#define HARNESS_NIGHTLY_LINE_COVERAGE_H

#include <jansson.h>

// What the coverage file at `path` adds to `known`; nothing if the run left no file.
json_t *line_coverage_read(const char *path, const json_t *known);
// Leaves out the files named as those in the array `paths`, such as a binding's probes.
void line_coverage_drop_files(json_t *part, const json_t *paths);
void line_coverage_merge(json_t *total, const json_t *part);

// {"lines", "hit", "files": [{"file", "lines", "hit", "uncounted", "holes": [line, ...]}]}, or null
// if there are no points. A line is hit when every point on it is, in some instance of its module.
// `lines` leaves out the uncounted ones: blocks that end in `return`, which Verilator never counts.
json_t *line_coverage_summary(const json_t *total);

#endif
