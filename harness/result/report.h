// A result for people, in one screen.
#ifndef HARNESS_RESULT_REPORT_H
#define HARNESS_RESULT_REPORT_H

#include <jansson.h>
#include <stdio.h>

void report_print(const json_t *result, FILE *out);
// Coordinates, each after a space: " row 2 block 3".
void report_print_location(const json_t *location, FILE *out);

#endif
