#include "harness/debug/bisect.h"

#include <string.h>

#include "harness/run/run.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

// Two of the search's own audit periods, since one audit passes over locations in use.
enum { DENSELY_AUDITED = 2000 };

bool involves_corruption(const json_t *divergence) {
    return strcmp(get_text(divergence, "kind"), "storage") == 0 ||
           has_field(json_object_get(divergence, "culprit"), "stored");
}

// A corrupt operand that was then overwritten, as in place, is gone before any audit looks.
static bool may_be_a_victim(const json_t *result) {
    const json_t *divergence = json_object_get(result, "divergence");
    return strcmp(get_text(divergence, "kind"), "value") == 0 &&
           !has_field(divergence, "culprit") && get_number(result, "audited");
}

json_t *bisect_live(const test_case *source, const design *built, const char *trace_path) {
    run_options how = {.trace_path = trace_path, .locate_corruption = true};
    json_t *result = run_case(source, built, &how);
    bool runs_again = may_be_a_victim(result);
    if (runs_again) {
        uint64_t index = get_number(json_object_get(result, "divergence"), "index");
        how.audit_each_from = larger(index - smaller(index, DENSELY_AUDITED), 1);
        json_decref(result);
        result = run_case(source, built, &how);
    }
    bool is_located = has_field(json_object_get(result, "divergence"), "corruption");
    const char *method = built->options.ports_only ? "ports" : is_located ? "snapshots" : "live";
    json_object_set_new(result, "bisect",
                        json_pack("{s:s, s:i}", "method", method, "runs", 1 + runs_again));
    return result;
}
