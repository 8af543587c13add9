#include "harness/nightly/tally.h"

#include <stdlib.h>
#include <string.h>

#include "harness/coverage/coverage.h"
#include "harness/nightly/line_coverage.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

json_t *tally_target(const json_t *tally, size_t index) {
    return json_array_get(json_object_get(tally, "targets"), index);
}

json_t *tally_planned_target(const json_t *tally, size_t index) {
    return tally_target(json_object_get(tally, "plan"), index);
}

json_t *tally_create(json_t *identity, shard part) {
    json_t *targets = json_array();
    for (size_t i = 0; tally_target(identity, i); i++)
        json_array_append_new(targets, json_pack("{s:{}, s:{}, s:i, s:[]}", "totals", "listed",
                                                 "next", 0, "pending"));
    return json_pack("{s:i, s:o, s:i, s:[i], s:b, s:f, s:o, s:{}, s:{}, s:{}, s:{}}", "schema",
                     TALLY_SCHEMA, "plan", identity, "shard_count", part.count, "shards",
                     part.number, "finished", false, "seconds", 0.0, "targets", targets, "groups",
                     "cleared", "coverage", "lines");
}

void add_totals(json_t *total, const json_t *part) {
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)part, key, value) {
        if (json_is_integer(value)) {
            set_number(total, key, get_number(total, key) + get_number(part, key));
        } else if (json_is_object(value)) {
            if (!has_field(total, key))
                json_object_set_new(total, key, json_object());
            add_totals(json_object_get(total, key), value);
        }
    }
}

const char *verdict_total(const char *verdict) {
    return !strcmp(verdict, "pass")          ? "passed"
           : !strcmp(verdict, "diverged")    ? "diverged"
           : !strcmp(verdict, "unsupported") ? "skipped"
                                             : "errors";
}

// Negative for a target's files; its seeds count from 0.
static json_int_t seed_offset(const json_t *tally, case_id id) {
    const json_t *files = json_object_get(tally_planned_target(tally, id.target), "files");
    return (json_int_t)id.position - (json_int_t)json_array_size(files);
}

json_t *tally_case_name(const json_t *tally, case_id id) {
    json_int_t offset = seed_offset(tally, id);
    if (offset < 0)
        return json_copy(json_array_get(
            json_object_get(tally_planned_target(tally, id.target), "files"), id.position));
    const json_t *seeds = json_object_get(json_object_get(tally, "plan"), "seeds");
    return json_sprintf("seed %llu", get_number(seeds, "first") + (unsigned long long)offset);
}

static char *group_key(const char *design, const char *signature_or_verdict) {
    return format_string("%s\n%s", design, signature_or_verdict);
}

json_t *group_first(const json_t *group) {
    return json_array_get(json_object_get(group, "examples"), 0);
}

// Files come before seeds, then lower seeds, then earlier targets.
static bool comes_before(const json_t *example, const json_t *other) {
    json_int_t order = json_integer_value(json_object_get(example, "order")),
               other_order = json_integer_value(json_object_get(other, "order"));
    return order != other_order ? order < other_order
                                : get_number(example, "target") < get_number(other, "target");
}

static bool insert_example(json_t *examples, json_t *example) {
    size_t place = json_array_size(examples);
    while (place && comes_before(example, json_array_get(examples, place - 1)))
        place--;
    json_array_insert(examples, place, example);
    json_array_remove(examples, KEPT_EXAMPLES);
    // Only the first needs these, and one that has lost that place never gets it back.
    json_t *displaced = json_array_get(examples, place ? place : 1);
    json_object_del(displaced, "divergence");
    json_object_del(displaced, "shrunk");
    return place < KEPT_EXAMPLES;
}

// Returns whether an example of `part` was kept.
static bool merge_group(json_t *tally, const char *key, json_t *part) {
    json_t *groups = json_object_get(tally, "groups"), *group = json_object_get(groups, key);
    if (!group)
        return json_object_set(groups, key, part) == 0;
    add_totals(group, part);
    const json_t *examples = json_object_get(part, "examples");
    bool kept = false;
    for (size_t i = 0; i < json_array_size(examples); i++)
        kept |= insert_example(json_object_get(group, "examples"), json_array_get(examples, i));
    return kept;
}

static const char *result_message(const json_t *result) {
    return has_field(result, "fault") ? get_text(json_object_get(result, "fault"), "rule")
                                      : json_string_value(json_object_get(result, "message"));
}

static bool add_to_group(json_t *tally, case_id id, const json_t *result) {
    const json_t *planned = tally_planned_target(tally, id.target);
    const char *signature = result_signature(result), *verdict = get_text(result, "verdict");
    json_t *example = json_pack(
        "{s:I, s:I, s:o, s:s?, s:O?, s:O?, s:O?}", "order", seed_offset(tally, id), "target",
        (json_int_t)id.target, "case", tally_case_name(tally, id), "message",
        result_message(result), "trace", json_object_get(result, "trace"), "output",
        json_object_get(result, "output"), "divergence", json_object_get(result, "divergence"));
    json_t *group =
        json_pack("{s:s, s:s, s:s?, s:i, s:{s:i}, s:[o]}", "design", get_text(planned, "design"),
                  "verdict", verdict, "signature", signature, "count", 1, "targets",
                  get_text(planned, "label"), 1, "examples", example);
    char *key = group_key(get_text(planned, "design"), signature ? signature : verdict);
    bool kept = merge_group(tally, key, group);
    free(key);
    json_decref(group);
    return kept;
}

static void add_to_totals(json_t *target, const json_t *result, double seconds) {
    json_t *part =
        json_pack("{s:i, s:i, s:O*}", "cases", 1, verdict_total(get_text(result, "verdict")), 1,
                  "compared", json_object_get(result, "compared"));
    static const char *const counts[] = {"retired", "out_of_order", "cycles"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        set_number(part, counts[i], get_number(result, counts[i]));
    add_totals(json_object_get(target, "totals"), part);
    json_decref(part);
    set_number(target, "microseconds",
               get_number(target, "microseconds") + (uint64_t)(seconds * 1e6));
}

static void list_result(json_t *target, uint64_t position, const json_t *result) {
    json_object_set_new(json_object_get(target, "listed"), count_text(position).text,
                        json_pack("{s:s, s:s*, s:s*, s:I}", "verdict", get_text(result, "verdict"),
                                  "signature", result_signature(result), "message",
                                  result_message(result), "retired",
                                  (json_int_t)get_number(result, "retired")));
}

static void take_if_set(json_t *into, const json_t *from, const char *key) {
    if (has_field(from, key))
        json_object_set(into, key, json_object_get(from, key));
}

static void merge_coverage(json_t *tally, const json_t *part) {
    coverage_merge(json_object_get(tally, "coverage"), json_object_get(part, "coverage"));
    line_coverage_merge(json_object_get(tally, "lines"), json_object_get(part, "lines"));
}

static char *cleared_key(const json_t *bucket) {
    return group_key(get_text(bucket, "design"), get_text(bucket, "signature"));
}

bool tally_is_cleared(const json_t *tally, const json_t *bucket) {
    char *key = cleared_key(bucket);
    bool cleared = has_field(json_object_get(tally, "cleared"), key);
    free(key);
    return cleared;
}

bool tally_add(json_t *tally, case_id id, json_t *result, double seconds) {
    json_t *target = tally_target(tally, id.target);
    add_to_totals(target, result, seconds);
    if (seed_offset(tally, id) < LISTED_SEEDS)
        list_result(target, id.position, result);
    take_if_set(target, result, "timeline");
    if (json_array_size(json_object_get(result, "unseen")))
        take_if_set(target, result, "unseen");
    merge_coverage(tally, result);
    if (has_field(result, "clears")) {
        char *key = cleared_key(json_object_get(result, "clears"));
        json_object_set_new(json_object_get(tally, "cleared"), key, json_true());
        free(key);
    }
    return !result_is(result, "pass") && add_to_group(tally, id, result);
}

static void merge_target(json_t *target, const json_t *other) {
    static const char *const facts[] = {"rtl_hash", "tool_version", "problem", "timeline",
                                        "unseen"};
    static const char *const sums[] = {"microseconds", "planned"};
    add_totals(json_object_get(target, "totals"), json_object_get(other, "totals"));
    json_object_update(json_object_get(target, "listed"), json_object_get(other, "listed"));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        take_if_set(target, other, facts[i]);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        set_number(target, sums[i], get_number(target, sums[i]) + get_number(other, sums[i]));
}

bool tally_has_shard(const json_t *tally, unsigned number) {
    const json_t *shards = json_object_get(tally, "shards");
    for (size_t i = 0; i < json_array_size(shards); i++)
        if (json_integer_value(json_array_get(shards, i)) == number)
            return true;
    return false;
}

void tally_merge(json_t *tally, const json_t *other) {
    for (size_t i = 0; tally_target(tally, i); i++)
        merge_target(tally_target(tally, i), tally_target(other, i));
    const char *key;
    json_t *group;
    json_object_foreach(json_object_get(other, "groups"), key, group) {
        merge_group(tally, key, group);
    }
    merge_coverage(tally, other);
    json_object_update(json_object_get(tally, "cleared"), json_object_get(other, "cleared"));
    json_array_extend(json_object_get(tally, "shards"), json_object_get(other, "shards"));
    if (!json_is_true(json_object_get(other, "finished")))
        json_object_set_new(tally, "finished", json_false());
    // Shards run side by side, so the night lasts as long as the longest.
    json_t *seconds = json_object_get(other, "seconds");
    if (json_number_value(seconds) > json_number_value(json_object_get(tally, "seconds")))
        json_object_set(tally, "seconds", seconds);
}

const char *tally_difference(const json_t *tally, const json_t *other) {
    static const struct {
        const char *key, *words;
    } parts[] = {{"version", "the release of lockstep"},
                 {"designs", "the designs or their options"},
                 {"seeds", "the seeds"},
                 {"length", "the length of programs"},
                 {"line_coverage", "line coverage"},
                 {"baseline", "the baseline"},
                 {"weights", "the baseline"},
                 {"targets", "the configurations or the cases"}};
    const json_t *plan = json_object_get(tally, "plan"),
                 *other_plan = json_object_get(other, "plan");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!json_equal(json_object_get(plan, parts[i].key),
                        json_object_get(other_plan, parts[i].key)))
            return parts[i].words;
    for (size_t i = 0; tally_target(tally, i); i++) {
        const char *hash = get_text(tally_target(tally, i), "rtl_hash"),
                   *other_hash = get_text(tally_target(other, i), "rtl_hash");
        if (*hash && *other_hash && strcmp(hash, other_hash) != 0)
            return "the RTL";
    }
    return NULL;
}

json_t *tally_groups(const json_t *tally) {
    const json_t *groups = json_object_get(tally, "groups");
    json_t *keys = sorted_keys(groups), *sorted = json_array();
    for (size_t i = 0; i < json_array_size(keys); i++)
        json_array_append(sorted,
                          json_object_get(groups, json_string_value(json_array_get(keys, i))));
    json_decref(keys);
    return sorted;
}
