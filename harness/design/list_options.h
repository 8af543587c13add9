// What lockstep does with each option that a simulator's file list may hold.
#ifndef HARNESS_DESIGN_LIST_OPTIONS_H
#define HARNESS_DESIGN_LIST_OPTIONS_H

#include <stdbool.h>

typedef enum {
    OPTION_PASSED,  // Verilator gets it, and refuses one that it does not know.
    OPTION_OURS,    // It steers the build, the outputs or the warnings: skipped in a list.
    OPTION_SKIPPED, // Another simulator's, or one that our drivers cannot run with.
    OPTION_TIMING,
    OPTION_LIST,
    OPTION_RELATIVE_LIST,
    OPTION_LIBRARY,
    OPTION_MODULE_DIRECTORY,
    OPTION_INCLUDE_DIRECTORY,
    OPTION_EXTENSIONS,
    OPTION_DEFINE,
    OPTION_C_FLAGS,
    OPTION_LINK_FLAGS,
    OPTION_OBJECT_DIRECTORY
} option_kind;

typedef struct {
    option_kind kind;
    const char *value; // The rest of the word, or `next`.
    bool takes_next;
} list_option;

// `next` is the word that follows, or NULL.
list_option list_option_classify(const char *word, const char *next);

#endif
