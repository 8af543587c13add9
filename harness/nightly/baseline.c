#include "harness/nightly/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "harness/coverage/coverage.h"
#include "harness/nightly/store.h"
#include "harness/nightly/tally.h"
#include "harness/nightly/targets.h"
#include "harness/support/json_fields.h"

static void lean_toward_holes(plan *work, const json_t *earlier) {
    json_t *summary = coverage_summary(json_object_get(earlier, "coverage"));
    for (size_t i = 0; i < work->target_count; i++) {
        target *each = &work->targets[i];
        json_t *holes = each->has_seeds ? coverage_holes(summary, each->facts.isa) : NULL;
        if (json_array_size(holes))
            each->holes = holes;
        else
            json_decref(holes);
    }
    json_decref(summary);
}

static void add_recheck(plan *work, const char *directory, const json_t *bucket) {
    static const char prefix[] = "baseline: ";
    const json_t *first = group_first(bucket);
    const char *earlier_name = get_text(first, "case");
    bool has_prefix = strncmp(earlier_name, prefix, strlen(prefix)) == 0;
    char *path = store_trace_path(directory, get_text(first, "trace"));
    json_t *file = json_pack("{s:s+, s:s, s:b, s:s, s:s, s:s}", "name", has_prefix ? "" : prefix,
                             earlier_name, "path", path, "is_trace", true, "design",
                             get_text(bucket, "design"), "signature", get_text(bucket, "signature"),
                             "space", get_text(json_object_get(first, "divergence"), "space"));
    free(path);
    targets_add_file(work, file);
    json_decref(file);
}

bool baseline_apply(plan *work, const char *directory, const char *output_directory, failure *why) {
    if (store_is_same(directory, output_directory))
        return fail(why, "%s: a night cannot be its own baseline; give -o a new directory",
                    output_directory);
    json_t *earlier = store_load(directory, why);
    if (!earlier)
        return false;
    lean_toward_holes(work, earlier);
    work->baseline = json_array();
    json_t *groups = tally_groups(earlier);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        if (!has_field(group, "signature"))
            continue;
        json_array_append_new(work->baseline,
                              json_pack("{s:s, s:s}", "design", get_text(group, "design"),
                                        "signature", get_text(group, "signature")));
        add_recheck(work, directory, group);
    }
    json_decref(groups);
    json_decref(earlier);
    return true;
}
