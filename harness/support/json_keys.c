#include "harness/support/json_keys.h"

#include <stdio.h>
#include <string.h>

static bool is_text(const json_t *value) {
    const char *text = json_string_value(value);
    return text && text[strspn(text, " \t\r\n")];
}

static bool is_string(const json_t *value) {
    return json_is_string(value);
}

static bool is_flag(const json_t *value) {
    return json_is_boolean(value);
}

static bool is_number(const json_t *value) {
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool is_positive(const json_t *value) {
    return json_integer_value(value) > 0;
}

static bool is_object(const json_t *value) {
    return json_is_object(value);
}

static bool is_list_of(const json_t *list, bool (*accepts)(const json_t *)) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!accepts(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

static bool is_texts(const json_t *value) {
    return is_list_of(value, is_text);
}

static bool is_objects(const json_t *value) {
    return json_array_size(value) && is_list_of(value, is_object);
}

const field_type text_field = {is_text, "a text that is not blank"},
                 string_field = {is_string, "a string"},
                 object_field = {is_object, "an object, {...}"},
                 paths_field = {is_texts, "a list of paths, [\"...\"]"},
                 flag_field = {is_flag, "true or false"},
                 number_field = {is_number, "a whole number"},
                 positive_field = {is_positive, "a whole number above 0"},
                 texts_field = {is_texts, "a list of texts, [\"...\"]"},
                 objects_field = {is_objects, "a list of one or more objects, [{...}]"};

static bool fail_unknown(const char *key, const field *fields, failure *why) {
    char known[512] = "";
    for (const field *each = fields; each->key; each++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s, ", each->key);
    return fail(why, "unknown key \"%.100s\"; the keys are %scomment", key, known);
}

bool fields_check(const json_t *object, const field *fields, failure *why) {
    if (!json_is_object(object))
        return fail(why, "must be an object, {...}");
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        const field *match = fields;
        while (match->key && strcmp(match->key, key) != 0)
            match++;
        if (!match->key && strcmp(key, "comment") != 0)
            return fail_unknown(key, fields, why);
        if (match->key && !match->type->accepts(value))
            return fail(why, "\"%s\" must be %s", key, match->type->description);
    }
    return true;
}
