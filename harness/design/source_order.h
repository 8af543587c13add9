// Which of the sources a top module needs, and the order in which Verilator must read them.
#ifndef HARNESS_DESIGN_SOURCE_ORDER_H
#define HARNESS_DESIGN_SOURCE_ORDER_H

#include "harness/design/source_set.h"

typedef struct {
    const source_file *file;
    bool is_included; // Read through an `include, so not for the command line.
} ordered_source;

typedef struct {
    ordered_source *items; // Each after the packages and macros that it uses.
    size_t count, capacity;
} source_order;

// Adds included files, and the directories they are found from, to `set`. A note on stderr names
// the choice made between files that declare the same thing.
bool sources_order(source_set *set, const char *top, source_order *order, failure *why);

#endif
