// The files of one slice of a case. A reader fills an empty part of the slice.
#ifndef HARNESS_CASE_SLICE_FILES_H
#define HARNESS_CASE_SLICE_FILES_H

#include "harness/case/case.h"

// As $readmemh reads it, padded to a whole instruction.
bool program_hex_read(test_case *source, unsigned slice, const char *path, failure *why);
bool program_hex_write(const test_case *source, unsigned slice, const char *path, failure *why);

bool program_text_read(test_case *source, unsigned slice, const char *path, failure *why);
bool program_text_write(const test_case *source, unsigned slice, const char *path, failure *why);

// The next two writers leave no file if there is nothing to put in it.
bool host_writes_read(test_case *source, unsigned slice, const char *path, failure *why);
bool host_writes_write(const test_case *source, unsigned slice, const char *path, failure *why);

bool dram_image_read(test_case *source, unsigned slice, const char *path, failure *why);
bool dram_image_write(const test_case *source, unsigned slice, const char *path, failure *why);

#endif
