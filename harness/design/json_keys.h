// The JSON files that describe a design, checked against a table of their keys.
#ifndef HARNESS_DESIGN_JSON_KEYS_H
#define HARNESS_DESIGN_JSON_KEYS_H

#include <jansson.h>

#include "harness/support/failure.h"

enum { DESIGN_FILE_LIMIT = 4 << 20 }; // Bytes.

typedef enum {
    SHAPE_TEXT,
    SHAPE_FLAG,
    SHAPE_COUNT,
    SHAPE_TEXTS,
    SHAPE_PATHS, // Texts, relative to the file.
    SHAPE_ARRAY,
    SHAPE_OBJECT
} json_shape;

// A table ends with a NULL name.
typedef struct {
    const char *name;
    json_shape shape;
} json_key;

// Refuses a key that the table lacks, so that a misspelt one is not silently ignored.
bool json_check_keys(const json_t *object, const json_key *keys, failure *why);

#endif
