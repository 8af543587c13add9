#include "harness/nightly/report/verdict.h"

#include <string.h>

#include "harness/nightly/tally.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"

enum { MISSING_SHARDS_NAMED = 10 };

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static uint64_t total_of(const json_t *owner, const char *key) {
    return get_number(json_object_get(owner, "totals"), key);
}

static void add_missing_shards(json_t *problems, const json_t *tally) {
    unsigned count = (unsigned)get_number(tally, "shard_count"), missing = 0;
    for (unsigned number = 1; number <= count; number++)
        if (!tally_has_shard(tally, number) && ++missing <= MISSING_SHARDS_NAMED)
            json_array_append_new(problems, json_sprintf("shard %u/%u is missing", number, count));
    if (missing > MISSING_SHARDS_NAMED)
        json_array_append_new(problems, json_sprintf("%u shards are missing in all", missing));
}

// One shard may well have no case of some design; a whole night may not.
static bool design_is_unchecked(const json_t *targets, size_t first, bool is_whole_night) {
    const char *design = get_text(json_array_get(targets, first), "design");
    bool had_cases = is_whole_night;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *each = json_array_get(targets, i);
        if (strcmp(get_text(each, "design"), design) != 0)
            continue;
        if (i < first || !has_field(each, "isa") || has_field(each, "problem") ||
            total_of(each, "passed") || total_of(each, "diverged"))
            return false;
        had_cases |= get_number(each, "planned") > 0;
    }
    return had_cases;
}

// Returns whether some design could not be prepared.
static bool add_design_problems(json_t *problems, const json_t *summary, bool is_whole_night) {
    const json_t *targets = json_object_get(summary, "targets");
    bool any_failed = false;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *each = json_array_get(targets, i);
        any_failed |= has_field(each, "problem");
        if (has_field(each, "problem"))
            json_array_append_new(problems,
                                  json_sprintf("%s was not run: %s", get_text(each, "label"),
                                               get_text(each, "problem")));
        else if (design_is_unchecked(targets, i, is_whole_night))
            json_array_append_new(
                problems, json_sprintf("nothing was compared on %s", get_text(each, "design")));
    }
    return any_failed;
}

static json_t *make_notes(const json_t *summary, bool ran_its_course) {
    json_t *notes = json_array(), *each;
    uint64_t planned = get_number(summary, "planned"), cases = total_of(summary, "cases");
    if (ran_its_course && cases < planned)
        json_array_append_new(notes,
                              json_sprintf("the time ran out after %s of %s cases",
                                           count_text(cases).text, count_text(planned).text));
    size_t i;
    json_array_foreach(json_object_get(summary, "targets"), i, each) {
        const json_t *unseen = json_object_get(each, "unseen");
        for (size_t k = 0; k < json_array_size(unseen); k++)
            json_array_append_new(notes,
                                  json_sprintf("%s: the probe cannot see the space %s",
                                               get_text(each, "label"),
                                               json_string_value(json_array_get(unseen, k))));
    }
    json_array_foreach(json_object_get(summary, "unused_waivers"), i, each) {
        json_array_append_new(notes, json_sprintf("the waiver for %s matched no bucket",
                                                  get_text(each, "signature")));
    }
    return notes;
}

static json_t *headline_of_buckets(const json_t *summary) {
    uint64_t cases = 0, failing = 0, fresh = 0;
    size_t i;
    json_t *bucket;
    json_array_foreach(json_object_get(summary, "buckets"), i, bucket) {
        if (has_field(bucket, "waiver"))
            continue;
        failing++;
        cases += get_number(bucket, "count");
        fresh += strcmp(get_text(bucket, "status"), "new") == 0;
    }
    uint64_t all = total_of(summary, "cases");
    return json_sprintf("%s of %s case%s diverged%s, in %s bucket%s (%s new)",
                        count_text(cases).text, count_text(all).text, plural(all),
                        cases < total_of(summary, "diverged") ? " without a waiver" : "",
                        count_text(failing).text, plural(failing), count_text(fresh).text);
}

static json_t *make_headline(const json_t *summary) {
    uint64_t errors = total_of(summary, "errors"), waived = total_of(summary, "diverged");
    const json_t *problem = json_array_get(json_object_get(summary, "problems"), 0);
    if (result_is(summary, "diverged"))
        return headline_of_buckets(summary);
    if (errors)
        return json_sprintf("%s case%s could not be checked", count_text(errors).text,
                            plural(errors));
    if (problem)
        return json_deep_copy(problem);
    return json_sprintf("%s instructions matched in %s case%s%s%s%s",
                        count_text(get_number(summary, "retired")).text,
                        count_text(total_of(summary, "cases")).text,
                        plural(total_of(summary, "cases")), waived ? "; " : "",
                        waived ? count_text(waived).text : "",
                        waived ? " diverged, all waived" : "");
}

static bool some_build_failed(const json_t *tally) {
    for (size_t i = 0; tally_target(tally, i); i++)
        if (has_field(json_object_get(tally_target(tally, i), "problem"), "build_failed"))
            return true;
    return false;
}

void verdict_add(json_t *summary, const json_t *tally, bool is_whole_night) {
    json_t *problems = json_array();
    bool finished = json_is_true(json_object_get(tally, "finished"));
    is_whole_night |= get_number(tally, "shard_count") == 1;
    if (!finished)
        json_array_append_new(
            problems, json_string("the night has not finished; the same command resumes it"));
    if (is_whole_night)
        add_missing_shards(problems, tally);
    bool design_failed = add_design_problems(problems, summary, is_whole_night);
    if (!json_array_size(problems) && !total_of(summary, "passed") &&
        !total_of(summary, "diverged"))
        json_array_append_new(problems, json_string("nothing was compared"));
    json_object_set_new(summary, "problems", problems);
    json_object_set_new(summary, "notes", make_notes(summary, finished && !design_failed));

    const json_t *worst = json_array_get(json_object_get(summary, "buckets"), 0);
    if (worst && !has_field(worst, "waiver")) {
        set_text(summary, "verdict", "diverged");
        json_object_set(summary, "divergence", json_object_get(worst, "divergence"));
        json_object_set(summary, "trace", json_object_get(worst, "trace"));
    } else if (design_failed || total_of(summary, "errors")) {
        set_text(summary, "verdict", "error");
    } else if (json_array_size(problems)) {
        set_text(summary, "verdict", "incomplete");
    }
    if (some_build_failed(tally))
        json_object_set_new(summary, "build_failed", json_true());
    json_object_set_new(summary, "headline", make_headline(summary));
    if (!result_is(summary, "pass") && !result_is(summary, "diverged"))
        json_object_set(summary, "message", json_object_get(summary, "headline"));
}
