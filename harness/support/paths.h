// Path names. A result that is not const is the caller's to free.
#ifndef HARNESS_SUPPORT_PATHS_H
#define HARNESS_SUPPORT_PATHS_H

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

char *path_join(const char *directory, const char *path); // An absolute `path` stands alone.
char *path_absolute(const char *path);                    // The file need not exist.
char *path_directory(const char *path);
const char *path_name(const char *path);
bool path_ends_with(const char *path, const char *tail); // In whole components.
bool path_is_file(const char *path);
bool path_is_directory(const char *path);

// Adds the paths of what `directory` holds, sorted, and without hidden files.
bool paths_in(const char *directory, string_list *paths, failure *why);

// As a shell finds a command; NULL if there is none.
char *path_find_program(const char *name);

#endif
