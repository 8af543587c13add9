// A case as a directory.
#ifndef HARNESS_CASE_CASE_FILES_H
#define HARNESS_CASE_CASE_FILES_H

#include "harness/case/case.h"

typedef enum { PROGRAM_AS_HEX, PROGRAM_AS_TEXT } program_form;

test_case *case_read(const char *directory, config_overrides overrides, failure *why);
bool case_write(const test_case *source, const char *directory, program_form form, failure *why);

#endif
