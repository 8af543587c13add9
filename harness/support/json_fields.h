// Short forms for the fields of a JSON object. A getter accepts NULL or any other value.
#ifndef HARNESS_SUPPORT_JSON_FIELDS_H
#define HARNESS_SUPPORT_JSON_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

const char *get_text(const json_t *object, const char *key); // "" if absent.
uint64_t get_number(const json_t *object, const char *key);  // 0 if absent.
bool has_field(const json_t *object, const char *key);       // Present and not null.

// NULL gives null. JSON holds only UTF-8, so in any other text, high bytes become '?'.
json_t *text_to_json(const char *text);
void set_text(json_t *object, const char *key, const char *text);
void set_number(json_t *object, const char *key, uint64_t number);

json_t *sorted_keys(const json_t *object); // A new array.

#endif
