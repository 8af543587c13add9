// Mutants: RTL bugs kept as data. docs/reference/mutants.md describes their files.
#ifndef HARNESS_DESIGN_MUTANTS_H
#define HARNESS_DESIGN_MUTANTS_H

#include "harness/design/source_order.h"

// The binding's written mutants, as an array; their keys are checked, but not yet their text.
json_t *mutants_read(const json_t *binding, failure *why);

// The design's own files that are compiled by name: an `include would not find a copy.
static inline bool can_be_mutated(const ordered_source *source) {
    return source->file->origin != ORIGIN_PROBE && !source->is_included;
}

// Puts `before` and `after` around a stretch of a source, which stays as it is.
typedef struct {
    const source_file *file;
    size_t start, end;
    char *before, *after;
    size_t mutant; // Its number, which is the value of the switch.
} source_edit;

typedef struct {
    source_edit *items;
    size_t count, capacity;
} edit_list;

// Adds all of one mutant's edits or, if its text does not match exactly once, none.
bool mutant_locate(const json_t *mutant, size_t number, const source_order *sources,
                   edit_list *edits, failure *why);
void edits_free(edit_list *edits);

char *mutant_plusarg(size_t number);
// The file with its edits made; NULL if it has none.
char *mutated_text(const source_file *file, const edit_list *edits);

#endif
