// The parts of the search for the first failing prefix.
#ifndef HARNESS_DEBUG_BLACK_BOX_SEARCH_H
#define HARNESS_DEBUG_BLACK_BOX_SEARCH_H

#include "harness/case/model_run.h"
#include "harness/debug/element_map.h"
#include "harness/design/design.h"

// The fewest prefixes in whose final states every value that a program writes can be seen.
// Between two of them nothing is overwritten, so a wrong value there stays wrong to the second.
typedef struct {
    model_outcome outcome; // Of the whole program.
    uint64_t *lengths;     // Ascending. The last is the whole program's.
    size_t count, capacity;
    // How far the model's course is the only legal one: up to the first wait that could also return
    // a later value from the host, else to the end.
    uint64_t certain_length;
} checkpoints;

// The caller frees `lengths`.
checkpoints checkpoints_of(const test_case *source, uint64_t step_limit);

typedef struct {
    uint64_t differing; // The rest describes the first of them.
    unsigned slice, space;
    uint64_t address, expected, actual;
    uint64_t compared[ISA_MAX_SPACES];
} state_difference;

// Compares the files that a run leaves with the model, but for the elements marked in `unsettled`.
// False if a file is missing or malformed.
bool final_state_compare(const test_case *source, const machine *model, const char *directory,
                         const element_map *unsettled, state_difference *found, failure *why);

typedef enum {
    PREFIX_PASSED,
    PREFIX_DIFFERED,
    PREFIX_NOT_HALTED,
    PREFIX_UNFIT, // No program for it fits the instruction memory.
    PREFIX_ERROR
} prefix_verdict;

typedef struct {
    prefix_verdict verdict;
    uint64_t length, cycles, cycle_limit;
    state_difference difference;
    failure why; // For PREFIX_ERROR and PREFIX_NOT_HALTED.
} prefix_run;

// With `is_whole`, the case runs as it is.
prefix_run run_prefix(const test_case *source, const design *built, uint64_t length, bool is_whole);

typedef prefix_run (*prefix_runner)(void *context, uint64_t length);

typedef struct {
    bool has_failure, has_passing;
    prefix_run failing; // The shortest failing prefix found, or a run that was an error.
    prefix_run passing; // The longest passing one before that.
    prefix_run whole;
    uint64_t clean_length; // Every value written in a prefix this long has been seen to be right.
    uint64_t runs;
} search_outcome;

// The budget, 0 for none, limits only the search for failures that were overwritten.
search_outcome search_prefixes(const checkpoints *plan, unsigned budget_seconds, prefix_runner run,
                               void *context);

#endif
