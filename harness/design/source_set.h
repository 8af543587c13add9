// Verilog files, read and indexed by the names that they declare and use.
#ifndef HARNESS_DESIGN_SOURCE_SET_H
#define HARNESS_DESIGN_SOURCE_SET_H

#include "harness/design/source_list.h"
#include "harness/support/digest.h"

// Of two files that declare one name, the later kind wins. Those before ORIGIN_NAMED are built only
// if something needs them.
typedef enum {
    ORIGIN_LAST_RESORT,
    ORIGIN_FOUND,    // Below a directory, or by an `include.
    ORIGIN_SEARCHED, // Directly in a -y directory.
    ORIGIN_LIBRARY,  // -v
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
    json_t *bound_to;     // The targets of its `bind`s, outside any module.
    string_list includes;
    // Filled in as the files are arranged.
    bool is_needed, is_included, is_placed;
    bool is_library; // For Verilator's -v.
    digest included; // The contents of the files that its includes were found to be.
} source_file;

// Zero is the empty set.
typedef struct {
    source_file **files;
    size_t count, capacity;
    json_t *index_by_path;
} source_set;

// A file that is there already is not added again. NULL on failure.
source_file *sources_add_file(source_set *set, const char *path, source_origin origin,
                              failure *why);
// Adds the Verilog files in a directory as `origin`, and those further down as found.
bool sources_add_directory(source_set *set, const char *path, source_origin origin,
                           const source_list *list, failure *why);
source_file *sources_find(const source_set *set, const char *path); // By any of its paths.
void sources_free(source_set *set);

#endif
