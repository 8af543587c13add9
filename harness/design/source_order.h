// The files that Verilator is given, and their order.
#ifndef HARNESS_DESIGN_SOURCE_ORDER_H
#define HARNESS_DESIGN_SOURCE_ORDER_H

#include "harness/design/source_set.h"

// Each is tried only if Verilator cannot build those before it.
typedef enum {
    ARRANGE_AS_LISTED, // Verilator alone decides what the sources mean. Not for a bare directory.
    // The rest put packages and macros before their users, and find includes beside their files.
    ARRANGE_WITH_BINDS, // Of a directory, what the top needs and what binds into that.
    ARRANGE_NEEDED,
    ARRANGE_EVERYTHING,
    ARRANGEMENTS
} arrangement;

typedef struct {
    source_set set;
    const source_list *list;
    source_file **files; // Those that are included are not for the command line.
    size_t count, capacity;
    string_list search_directories; // The list's come first.
    string_list notes;              // The choices made between files that declare the same thing.
} source_order;

bool source_list_has_directory(const source_list *list);

// `order` starts as zero, and is to be freed even after a failure.
bool sources_arrange(source_order *order, const source_list *list, const string_list *probes,
                     const char *top, arrangement how, failure *why);
void source_order_free(source_order *order);

// Verilator would take the first header of a name for every file that includes it. This gives
// `text`, which is `file`'s or an edit of it, with the full path in each `include for which that is
// the wrong header; NULL if there is none.
char *sources_pin_includes(const source_order *order, const source_file *file, const char *text);

// A file beside the named ones that declares `*name`, which they use and none of them declares.
// `mentions` is text in which that name appears. The caller frees both.
char *sources_missing_neighbour(const source_order *order, const char *mentions, char **name);

#endif
