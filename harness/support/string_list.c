#include "harness/support/string_list.h"

#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

void strings_take(string_list *list, char *text) {
    list->items = reserve_array(list->items, &list->capacity, list->count + 2, sizeof(char *));
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strings_add(string_list *list, const char *text) {
    strings_take(list, copy_string(text));
}

void strings_add_once(string_list *list, const char *text) {
    if (!strings_contain(list, text))
        strings_add(list, text);
}

void strings_add_all(string_list *list, const string_list *others) {
    for (size_t i = 0; i < others->count; i++)
        strings_add(list, others->items[i]);
}

void strings_add_words(string_list *list, const char *words) {
    static const char space[] = " \t\r\n";
    while (*(words += strspn(words, space))) {
        size_t length = strcspn(words, space);
        strings_take(list, format_string("%.*s", (int)length, words));
        words += length;
    }
}

bool strings_contain(const string_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

void strings_free(string_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (string_list){0};
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}
