#include "harness/nightly/report/wording.h"

#include <math.h>
#include <stdio.h>

#include "harness/result/result.h"
#include "harness/support/json_fields.h"

short_text field_text(const json_t *object, const char *key) {
    return count_text(get_number(object, key));
}

short_text percent_text(uint64_t part, uint64_t whole) {
    short_text out;
    double tenths = whole ? floor(1000 * (double)part / (double)whole) : 0;
    snprintf(out.text, sizeof out.text, "%.*f%%", part != whole, tenths / 10);
    return out;
}

const char *verdict_word(const json_t *summary) {
    return result_is(summary, "pass")       ? "PASS"
           : result_is(summary, "diverged") ? "DIVERGED"
           : result_is(summary, "error")    ? "ERROR"
                                            : "INCOMPLETE";
}

const char *bucket_state(const json_t *bucket) {
    return has_field(bucket, "waiver") ? "waived" : get_text(bucket, "status");
}
