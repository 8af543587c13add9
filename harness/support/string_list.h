// A growing list that owns its strings. Zero is the empty list.
#ifndef HARNESS_SUPPORT_STRING_LIST_H
#define HARNESS_SUPPORT_STRING_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **items; // A NULL follows the last, so a list with any is an argv.
    size_t count, capacity;
} string_list;

void strings_take(string_list *list, char *text);
void strings_add(string_list *list, const char *text);
void strings_add_once(string_list *list, const char *text);
void strings_add_all(string_list *list, const string_list *others);
void strings_add_words(string_list *list, const char *words); // Split at white space.
bool strings_contain(const string_list *list, const char *text);
void strings_free(string_list *list);

static inline const char *text_or_empty(const char *text) {
    return text ? text : "";
}

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

#endif
