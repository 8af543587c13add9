// File operations whose errors name the file.
#ifndef HARNESS_SUPPORT_FILES_H
#define HARNESS_SUPPORT_FILES_H

#include "harness/support/failure.h"
#include "sim/support/alloc.h"

// Fills the empty `contents` from a regular file. A NUL follows, not counted in the size.
bool file_read(const char *path, size_t size_limit, byte_buffer *contents, failure *why);

// Writes a temporary file and renames it, so a reader sees the old or the new, whole.
bool file_replace(const char *path, const void *bytes, size_t size, failure *why);
bool file_replace_with_buffer(const char *path, byte_buffer *contents, failure *why); // Frees it.

bool directory_create(const char *path, failure *why); // With its parents.
bool directory_create_for(const char *file_path, failure *why);
char *directory_create_temporary(failure *why);
// Creates it, and locks it until the returned descriptor is closed. -1 if another process has it.
int directory_lock(const char *directory, failure *why);
void directory_remove(const char *path); // With its contents.

#endif
