#include "harness/nightly/report/findings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/nightly/store.h"
#include "harness/nightly/tally.h"
#include "harness/nightly/waivers.h"
#include "harness/support/json_fields.h"
#include "harness/support/shell_word.h"
#include "sim/support/alloc.h"

char *summary_find_trace(summary_sources sources, const char *name) {
    for (size_t i = 0;; i++) {
        char *path = store_trace_path(sources.directories[i], name);
        if (i + 1 == sources.count || access(path, F_OK) == 0)
            return path;
        free(path);
    }
}

static void add_trace(json_t *shown, const json_t *kept, summary_sources sources) {
    set_text(shown, "trace", NULL);
    set_text(shown, "replay", NULL);
    if (!has_field(kept, "trace"))
        return;
    char *path = summary_find_trace(sources, get_text(kept, "trace")), *word = shell_path(path);
    char *command = format_string("lockstep replay %s", word);
    set_text(shown, "trace", path);
    set_text(shown, "replay", command);
    free(command);
    free(word);
    free(path);
}

static json_t *describe_example(const json_t *tally, const json_t *example,
                                summary_sources sources) {
    json_t *shown = json_pack(
        "{s:s, s:s, s:O?, s:O?}", "case", get_text(example, "case"), "target",
        get_text(tally_planned_target(tally, get_number(example, "target")), "label"), "message",
        json_object_get(example, "message"), "output", json_object_get(example, "output"));
    add_trace(shown, example, sources);
    return shown;
}

static json_t *describe_group(const json_t *tally, json_t *group, summary_sources sources) {
    json_t *shown = json_copy(group), *examples = json_array(), *example;
    size_t i;
    json_array_foreach(json_object_get(group, "examples"), i, example) {
        json_array_append_new(examples, describe_example(tally, example, sources));
    }
    json_object_set_new(shown, "examples", examples);
    return shown;
}

static json_t *describe_shrunk(const json_t *shrunk, summary_sources sources) {
    if (!shrunk)
        return json_null();
    if (!has_field(shrunk, "trace"))
        return json_pack("{s:s}", "message", get_text(shrunk, "message"));
    json_t *shown = json_deep_copy(shrunk);
    add_trace(shown, shrunk, sources);
    return shown;
}

static bool lists_bucket(const json_t *buckets, const json_t *bucket) {
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *each = json_array_get(buckets, i);
        if (!strcmp(get_text(each, "design"), get_text(bucket, "design")) &&
            !strcmp(get_text(each, "signature"), get_text(bucket, "signature")))
            return true;
    }
    return false;
}

static const json_t *baseline_of(const json_t *tally) {
    return json_object_get(json_object_get(tally, "plan"), "baseline");
}

static const char *waiver_reason(const json_t *waivers, const json_t *bucket) {
    for (size_t i = 0; i < json_array_size(waivers); i++)
        if (waiver_covers(json_array_get(waivers, i), bucket))
            return get_text(json_array_get(waivers, i), "reason");
    return NULL;
}

static json_t *describe_bucket(const json_t *tally, json_t *group, summary_sources sources) {
    json_t *bucket = describe_group(tally, group, sources), *first = group_first(group);
    set_text(bucket, "status", lists_bucket(baseline_of(tally), group) ? "known" : "new");
    set_text(bucket, "waiver", waiver_reason(json_object_get(tally, "waivers"), group));
    add_trace(bucket, first, sources);
    json_object_set(bucket, "divergence", json_object_get(first, "divergence"));
    json_object_set_new(bucket, "shrunk",
                        describe_shrunk(json_object_get(first, "shrunk"), sources));
    return bucket;
}

// New, then known, then waived.
static int urgency_rank(const json_t *bucket) {
    return has_field(bucket, "waiver") ? 2 : strcmp(get_text(bucket, "status"), "known") == 0;
}

static void insert_by_urgency(json_t *buckets, json_t *bucket) {
    size_t place = json_array_size(buckets);
    while (place && urgency_rank(json_array_get(buckets, place - 1)) > urgency_rank(bucket))
        place--;
    json_array_insert_new(buckets, place, bucket);
}

static json_t *absent_buckets(const json_t *tally, const json_t *buckets) {
    json_t *absent = json_array(), *earlier;
    size_t i;
    json_array_foreach(baseline_of(tally), i, earlier) {
        if (lists_bucket(buckets, earlier))
            continue;
        json_t *shown = json_copy(earlier);
        set_text(shown, "status", tally_is_cleared(tally, earlier) ? "fixed" : "unchecked");
        json_array_append_new(absent, shown);
    }
    return absent;
}

static json_t *unused_waivers(const json_t *waivers, const json_t *buckets) {
    json_t *unused = json_array(), *waiver;
    size_t i;
    json_array_foreach(waivers, i, waiver) {
        bool used = false;
        for (size_t k = 0; !used && k < json_array_size(buckets); k++)
            used = waiver_covers(waiver, json_array_get(buckets, k));
        if (!used)
            json_array_append(unused, waiver);
    }
    return unused;
}

void findings_add(json_t *summary, const json_t *tally, summary_sources sources) {
    json_t *groups = tally_groups(tally), *group;
    json_t *buckets = json_array(), *errors = json_array(), *skipped = json_array();
    size_t i;
    json_array_foreach(groups, i, group) {
        bool is_skip = strcmp(verdict_total(get_text(group, "verdict")), "skipped") == 0;
        if (has_field(group, "signature"))
            insert_by_urgency(buckets, describe_bucket(tally, group, sources));
        else
            json_array_append_new(is_skip ? skipped : errors,
                                  describe_group(tally, group, sources));
    }
    json_decref(groups);
    json_object_set_new(summary, "buckets", buckets);
    json_object_set_new(summary, "errors", errors);
    json_object_set_new(summary, "skipped", skipped);
    json_object_set_new(summary, "absent", absent_buckets(tally, buckets));
    json_object_set_new(summary, "unused_waivers",
                        unused_waivers(json_object_get(tally, "waivers"), buckets));
}
