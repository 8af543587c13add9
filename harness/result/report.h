// A result for people, in one screen.
#ifndef HARNESS_RESULT_REPORT_H
#define HARNESS_RESULT_REPORT_H

#include <stdio.h>

#include "harness/result/run_result.h"

void report_print(const run_result *result, FILE *out);
void report_print_divergence(const run_result *result, FILE *out);  // Those lines of it alone.
void report_print_element(const named_element *element, FILE *out); // "act row 2 block 3"
// What the design calls the columns of the divergence's tile: the NPU's accumulators are "row"s.
// NULL if the location does not say.
const char *report_column_name(const rtl_divergence *found);

#endif
