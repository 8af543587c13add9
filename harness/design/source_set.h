// The RTL that a user names: files, directories and .f lists, read and indexed.
#ifndef HARNESS_DESIGN_SOURCE_SET_H
#define HARNESS_DESIGN_SOURCE_SET_H

#include <jansson.h>

#include "harness/support/digest.h"

typedef enum {
    ORIGIN_FOUND, // In a directory, or by an `include: built only if something needs it.
    ORIGIN_NAMED,
    ORIGIN_PROBE
} source_origin;

typedef struct {
    char *path; // Absolute, without symbolic links in its directory.
    char *text;
    digest contents;
    source_origin origin;
    bool has_design_units;
    // Sets of names, as the keys of an object. A macro's name has its backtick.
    json_t *declared, *mentioned;
    json_t *needed_first; // The packages and macros among those mentioned.
    string_list includes;
} source_file;

// Zero is the empty set.
typedef struct {
    source_file **files;
    size_t count, capacity;
    json_t *index_by_path;
    string_list include_directories;
    string_list flags; // Definitions and parameters, from .f lists.
} source_set;

bool sources_add(source_set *set, const char *path, failure *why); // Any of the three.
// A file that is there already is not added again. NULL on failure.
source_file *sources_add_file(source_set *set, const char *path, source_origin origin,
                              failure *why);
source_file *sources_find(const source_set *set, const char *path); // By any of its paths.
void sources_free(source_set *set);

#endif
