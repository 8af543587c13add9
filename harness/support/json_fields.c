#include "harness/support/json_fields.h"

#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

const char *get_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint64_t get_number(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

bool has_field(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

json_t *text_to_json(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (value || !text)
        return value;
    char *ascii = copy_string(text);
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    value = json_string(ascii);
    free(ascii);
    return value;
}

void set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, text_to_json(text));
}

void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

json_t *sorted_keys(const json_t *object) {
    const char **keys = allocate_zeroed(json_object_size(object), sizeof *keys), *key;
    size_t count = 0;
    json_t *value, *sorted = json_array();
    json_object_foreach((json_t *)object, key, value) {
        keys[count++] = key;
    }
    qsort(keys, count, sizeof *keys, by_text);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(sorted, json_string(keys[i]));
    free(keys);
    return sorted;
}
