// How each mutant of a sample has fared. It is kept in DIR/grade.json, so that grading resumes.
#ifndef HARNESS_MUTATION_SCORE_H
#define HARNESS_MUTATION_SCORE_H

#include <stdio.h>

#include "harness/support/record.h"
#include "harness/support/string_list.h"

typedef struct {
    uint64_t next_position;       // Of the cases of each target.
    uint64_t cases, instructions; // That it passed, and retired until it was caught.
    bool reached;                 // Its line has run.
    char *caught_by, *signature;
} mutant_progress;

typedef struct {
    char *name, *description, *file, *source;
    uint64_t line;
    char *reason; // Why it is equivalent.
    mutant_progress progress;
} graded_mutant;

typedef struct {
    uint64_t version;
    char *subject; // A hash of the design, the cases and the sample.
    char *design;
    LIST_OF(graded_mutant) mutants;
    string_list unbuildable;
    uint64_t unelaborated;
    string_list stale_reasons; // Names in the file of reasons that are no mutants of this RTL.
} score;

extern const record_layout progress_layout, graded_layout, score_layout;

typedef enum {
    OUTCOME_CAUGHT,
    OUTCOME_SURVIVED,
    OUTCOME_UNREACHED,
    OUTCOME_EQUIVALENT,
    OUTCOME_UNTRIED,
    OUTCOME_COUNT
} mutant_outcome;

mutant_outcome outcome_of(const graded_mutant *each);
uint64_t score_count(const score *graded, mutant_outcome outcome);
// Of those that were tried and are not equivalent.
uint64_t score_judged(const score *graded);

// Leaves `graded` empty for a new directory. Refuses one that holds other work.
bool score_load(const char *directory, const char *subject, score *graded, failure *why);
bool score_save(const char *directory, const score *graded, failure *why);

// ---- score_report.c ----

json_t *score_to_json(const score *graded);
void score_print(const score *graded, FILE *out);
bool score_write_reports(const char *directory, const score *graded, failure *why);

#endif
