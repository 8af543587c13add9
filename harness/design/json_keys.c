#include "harness/design/json_keys.h"

#include <string.h>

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
