// Checks the keys and types of a JSON object that a user wrote, so that a typo is never ignored.
#ifndef HARNESS_SUPPORT_JSON_KEYS_H
#define HARNESS_SUPPORT_JSON_KEYS_H

#include <jansson.h>

#include "harness/support/failure.h"

enum { USER_FILE_LIMIT = 16 << 20 }; // Bytes of a binding, mutant, plan or waiver file.

typedef struct {
    bool (*accepts)(const json_t *value);
    const char *description; // Completes "must be ...".
} field_type;

typedef struct {
    const char *key;
    const field_type *type;
} field;

extern const field_type text_field, flag_field, number_field, positive_field, texts_field,
    objects_field, string_field, object_field;
// As texts_field, for paths relative to the file.
extern const field_type paths_field;

// `fields` ends with a zeroed one. Any object may also have a "comment".
bool fields_check(const json_t *object, const field *fields, failure *why);

#endif
