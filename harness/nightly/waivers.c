#include "harness/nightly/waivers.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/text_file.h"
#include "sim/support/alloc.h"

static bool check_waiver(json_t *waiver, const char *place, failure *why) {
    static const field fields[] = {
        {"signature", &text_field}, {"reason", &text_field}, {"design", &text_field}, {0}};
    if (!fields_check(waiver, fields, why))
        return fail(why, "%s: %s", place, why->message);
    if (!has_field(waiver, "signature"))
        return fail(why, "%s: needs a \"signature\", such as \"1:value:tmem:MM.int8\"", place);
    return has_field(waiver, "reason") || fail(why, "%s: needs a \"reason\"", place);
}

static bool check_list(const json_t *waivers, const char *path, failure *why) {
    if (!json_is_array(waivers))
        return fail(why, "%s: must be {\"waivers\": [{\"signature\": ..., \"reason\": ...}]}",
                    path);
    bool valid = true;
    for (size_t i = 0; valid && i < json_array_size(waivers); i++) {
        char *place = format_string("%s: waiver %zu", path, i + 1);
        valid = check_waiver(json_array_get(waivers, i), place, why);
        free(place);
    }
    return valid;
}

json_t *waivers_read(const char *path, failure *why) {
    json_t *document = text_file_read_json(path, USER_FILE_LIMIT, why);
    if (!document)
        return NULL;
    json_t *waivers = json_is_array(document) ? document : json_object_get(document, "waivers");
    waivers = check_list(waivers, path, why) ? json_incref(waivers) : NULL;
    json_decref(document);
    return waivers;
}

bool waiver_covers(const json_t *waiver, const json_t *bucket) {
    return fnmatch(get_text(waiver, "signature"), get_text(bucket, "signature"), FNM_CASEFOLD) ==
               0 &&
           (!has_field(waiver, "design") ||
            strcmp(get_text(waiver, "design"), get_text(bucket, "design")) == 0);
}
