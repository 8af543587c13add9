// Printing that keeps users' names text. Each takes a format whose only conversion is %s, and
// escapes the arguments, not the format.
#ifndef HARNESS_NIGHTLY_REPORT_MARKUP_H
#define HARNESS_NIGHTLY_REPORT_MARKUP_H

#include <stdio.h>

// For HTML and XML, in an element or a quoted attribute.
__attribute__((format(printf, 2, 3))) void print_markup(FILE *out, const char *format, ...);
// For a terminal or a log: control characters, line ends among them, are shown as symbols.
__attribute__((format(printf, 2, 3))) void print_plain(FILE *out, const char *format, ...);

#endif
