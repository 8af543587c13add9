// Mutants: RTL bugs kept as data. docs/reference/mutants.md describes their files.
#ifndef HARNESS_MUTATION_MUTANTS_H
#define HARNESS_MUTATION_MUTANTS_H

#include "harness/design/mutator.h"
#include "harness/support/record.h"

typedef struct {
    char *file, *in, *from, *to, *after, *insert;
} mutant_rule;

typedef struct {
    char *name, *description, *kind, *space;
    json_t *set;
    mutant_rule rule;
    LIST_OF(mutant_rule) edits; // If it has any, `rule` gives only their default file.

    // A mechanical mutant knows its place, where a written one is searched for.
    size_t offset, length;
    uint64_t line, last_line;
    char rank[33];
} mutant;

typedef LIST_OF(mutant) mutant_list;

// Adds the binding's written mutants; their keys are checked, but not yet their text.
bool mutants_read(const design_binding *binding, mutant_list *mutants, failure *why);
const mutant *mutants_find(const mutant_list *mutants, const char *name);
void mutants_truncate(mutant_list *mutants, size_t count);
void mutants_free(mutant_list *mutants);

typedef struct {
    const char *path, *text;
} rtl_file;

static inline rtl_file rtl_file_at(const source_texts *rtl, size_t index) {
    return (rtl_file){rtl->paths.items[index], rtl->texts.items[index]};
}

static inline uint64_t count_lines(const char *at, const char *end) {
    uint64_t count = 0;
    for (; at < end; at++)
        count += *at == '\n';
    return count;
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
bool mutant_locate(const mutant *bug, size_t number, const source_texts *sources, edit_list *edits,
                   failure *why);
void edits_free(edit_list *edits);
// The file with its edits made; NULL if it has none.
char *mutated_text(rtl_file file, const edit_list *edits);

char *mutant_plusarg(size_t number);

// While a mechanical mutant is on, its line calls lockstep_mutant_reached with this text and its
// number. So a build holds the text only if Verilator elaborated the line.
#define MUTANT_MARK "lockstep-mutant-"
int lockstep_mutant_reached(const char *mark);
// From now on, in this process and its children, `*reached` is set when that line runs.
void mutant_watch(size_t number, bool *reached);

#endif
