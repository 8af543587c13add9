// Splits a file list into words, with Verilator's rules for comments, quotes and backslashes.
#ifndef HARNESS_DESIGN_FILE_LIST_H
#define HARNESS_DESIGN_FILE_LIST_H

#include <stddef.h>

#include "harness/support/failure.h"

typedef struct {
    char *text;
    char *quoted; // With the double quotes inside the word, which Verilator drops.
    unsigned line;
} list_word;

typedef struct {
    list_word *items;
    size_t count, capacity;
} list_words;

bool list_words_read(list_words *words, const char *path, failure *why);
void list_words_add(list_words *words, const char *text, const char *quoted, unsigned line);
void list_words_free(list_words *words);

// Replaces $NAME, ${NAME} and $(NAME). One that is not set stays, and then `why` names it and
// `*complete` becomes false.
char *expand_variables(const char *text, bool *complete, failure *why);

#endif
