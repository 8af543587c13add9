#include "harness/design/json_file.h"

#include <string.h>

#include "harness/support/files.h"
#include "harness/support/string_list.h"

enum { JSON_FILE_LIMIT = 4 << 20 };

json_t *json_file_read(const char *path, failure *why) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    byte_buffer contents = {0};
    if (!file_read(path, JSON_FILE_LIMIT, &contents, why))
        return NULL;
    const char *text = (const char *)contents.bytes;
    size_t skip = starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    json_error_t error;
    json_t *value = json_loadb(text + skip, contents.size - skip, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        fail(why, "%s:%d: not JSON in UTF-8: %s", path, error.line, error.text);
    buffer_free(&contents);
    return value;
}

static bool holds_only_texts(const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!json_is_string(json_array_get(array, i)))
            return false;
    return json_is_array(array);
}

// What the value should have been, or NULL if it is.
static const char *wanted_shape(const json_t *value, json_shape shape) {
    switch (shape) {
    case SHAPE_TEXT:
        return json_is_string(value) ? NULL : "a string";
    case SHAPE_FLAG:
        return json_is_boolean(value) ? NULL : "true or false";
    case SHAPE_COUNT:
        return json_is_integer(value) && json_integer_value(value) >= 0 ? NULL : "a whole number";
    case SHAPE_TEXTS:
    case SHAPE_PATHS:
        return holds_only_texts(value) ? NULL : "an array of strings";
    case SHAPE_ARRAY:
        return json_is_array(value) ? NULL : "an array";
    default:
        return json_is_object(value) ? NULL : "an object";
    }
}

static bool check_key(const char *name, const json_t *value, const json_key *keys, failure *why) {
    for (const json_key *key = keys; key->name; key++)
        if (strcmp(key->name, name) == 0) {
            const char *wanted = wanted_shape(value, key->shape);
            return !wanted || fail(why, "\"%s\" must be %s", name, wanted);
        }
    fail(why, "unknown key \"%s\"; the keys are", name);
    for (const json_key *key = keys; key->name; key++)
        fail(why, "%s %s", why->message, key->name);
    return false;
}

bool json_check_keys(const json_t *object, const json_key *keys, failure *why) {
    if (!json_is_object(object))
        return fail(why, "expected an object");
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        if (!check_key(name, value, keys, why))
            return false;
    }
    return true;
}
