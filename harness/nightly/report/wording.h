// What the forms of a report say in the same words.
#ifndef HARNESS_NIGHTLY_REPORT_WORDING_H
#define HARNESS_NIGHTLY_REPORT_WORDING_H

#include <jansson.h>

#include "harness/nightly/quantities.h"

short_text field_text(const json_t *object, const char *key); // A count, with commas.
short_text percent_text(uint64_t part, uint64_t whole);       // Never rounds up to 100%.
const char *verdict_word(const json_t *summary);              // "PASS"
const char *bucket_state(const json_t *bucket);               // "new", "known" or "waived"

#endif
