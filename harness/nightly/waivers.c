#include "harness/nightly/waivers.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "harness/support/json_fields.h"
#include "harness/support/json_keys.h"
#include "harness/support/text_file.h"
#include "sim/support/alloc.h"

static bool check_waiver(json_t *entry, const char *place, failure *why) {
    static const field fields[] = {
        {"signature", &text_field}, {"reason", &text_field}, {"design", &text_field}, {0}};
    if (!fields_check(entry, fields, why))
        return fail(why, "%s: %s", place, why->message);
    if (!has_field(entry, "signature"))
        return fail(why, "%s: needs a \"signature\", such as \"1:value:tmem:MM.int8\"", place);
    return has_field(entry, "reason") || fail(why, "%s: needs a \"reason\"", place);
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

static void waivers_clear(waiver_list *waivers) {
    while (waivers->count)
        record_clear(&waiver_layout, &waivers->items[--waivers->count]);
}

bool waivers_read(const char *path, waiver_list *waivers, failure *why) {
    json_t *document = text_file_read_json(path, USER_FILE_LIMIT, why);
    if (json_is_array(document))
        document = json_pack("{s:o}", "waivers", document);
    bool valid = document && check_list(json_object_get(document, "waivers"), path, why);
    const json_t *list = json_object_get(document, "waivers");
    if (valid)
        waivers_clear(waivers);
    for (size_t i = 0; valid && i < json_array_size(list); i++)
        valid = record_from_json(&waiver_layout, json_array_get(list, i), LIST_ADD(waivers), why);
    json_decref(document);
    return valid;
}

// A signature may hold brackets, as of an assertion in a generate block, and then matches itself.
static bool covers(const waiver *each, const bucket *found, const char *signature) {
    return signature && (!each->design || same_text(each->design, found->design)) &&
           (same_text(each->signature, signature) ||
            fnmatch(each->signature, signature, FNM_CASEFOLD) == 0);
}

static const char *reason_for(const waiver_list *waivers, const bucket *found,
                              const char *signature) {
    FOR_EACH (waiver, each, *waivers)
        if (covers(each, found, signature))
            return each->reason;
    return NULL;
}

const char *waivers_reason(const waiver_list *waivers, const bucket *found) {
    const char *reason = reason_for(waivers, found, found->signature);
    if (reason)
        return reason;
    for (size_t i = found->signatures_v1.count; i--;)
        if (!(reason = reason_for(waivers, found, found->signatures_v1.items[i])))
            break;
    return reason;
}

bool waiver_touches(const waiver *each, const bucket *found) {
    for (size_t i = 0; i < found->signatures_v1.count; i++)
        if (covers(each, found, found->signatures_v1.items[i]))
            return true;
    return covers(each, found, found->signature);
}
