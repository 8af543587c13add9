// Mutants: RTL bugs kept as data. docs/reference/mutants.md describes their files.
#ifndef HARNESS_MUTATION_MUTANTS_H
#define HARNESS_MUTATION_MUTANTS_H

#include "harness/design/mutator.h"

// The binding's written mutants, as an array; their keys are checked, but not yet their text.
json_t *mutants_read(const design_binding *binding, failure *why);

typedef struct {
    const char *path, *text;
} rtl_file;

static inline rtl_file rtl_file_at(const source_texts *rtl, size_t index) {
    return (rtl_file){rtl->paths.items[index], rtl->texts.items[index]};
}

// Puts `before` and `after` around a stretch of a source, which stays as it is.
typedef struct {
    rtl_file file;
    size_t start, end;
    char *before, *after;
    size_t mutant; // Its number, which is the value of the switch.
} source_edit;

typedef struct {
    source_edit *items;
    size_t count, capacity;
} edit_list;

// Adds all of one mutant's edits or, if its text does not match exactly once, none.
bool mutant_locate(const json_t *mutant, size_t number, const source_texts *sources,
                   edit_list *edits, failure *why);
void edits_free(edit_list *edits);

char *mutant_plusarg(size_t number);
// The file with its edits made; NULL if it has none.
char *mutated_text(rtl_file file, const edit_list *edits);

#endif
