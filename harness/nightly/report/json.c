// report.json, which docs/reference/nightly.md describes.
#include <stdlib.h>
#include <string.h>

#include "harness/nightly/report/report.h"
#include "harness/support/json_fields.h"

static json_t *new_list(json_t *object, const char *key) {
    json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static void set_texts(json_t *object, const char *key, const string_list *texts) {
    json_t *list = new_list(object, key);
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(list, text_to_json(texts->items[i]));
}

static void set_trace(json_t *object, const tally *night, const char *trace) {
    char *command = trace ? replay_line(night, trace) : NULL;
    set_text(object, "trace", trace);
    set_text(object, "replay", command);
    free(command);
}

static json_t *bucket_to_json(const tally *night, const judged_bucket *judged) {
    const bucket *found = judged->bucket;
    const example *first = found->examples.items;
    json_t *shown = record_to_json(&bucket_layout, found),
           *examples = json_object_get(shown, "examples");
    if (found->signature) {
        set_text(shown, "status", judged->is_known ? "known" : "new");
        set_text(shown, "waiver", judged->waiver);
        set_trace(shown, night, first->trace);
        json_object_set(shown, "divergence",
                        json_object_get(json_array_get(examples, 0), "divergence"));
        json_object_set(shown, "shrunk", json_object_get(json_array_get(examples, 0), "shrunk"));
    }
    if (first->shrunk && first->shrunk->trace)
        set_trace(json_object_get(shown, "shrunk"), night, first->shrunk->trace);
    for (size_t i = 0; i < found->examples.count; i++) {
        json_t *entry = json_array_get(examples, i);
        json_object_del(entry, "divergence");
        json_object_del(entry, "shrunk");
        set_text(entry, "target", night->targets.items[first[i].target].label);
        set_trace(entry, night, first[i].trace);
    }
    return shown;
}

static void add_buckets(json_t *out, const night_summary *summary) {
    const tally *night = summary->night;
    json_t *buckets = new_list(out, "buckets"), *errors = new_list(out, "errors"),
           *skipped = new_list(out, "skipped"), *absent = new_list(out, "absent"),
           *unused = new_list(out, "unused_waivers");
    FOR_EACH (judged_bucket, each, summary->buckets)
        json_array_append_new(each->state == BUCKET_ERROR     ? errors
                              : each->state == BUCKET_SKIPPED ? skipped
                                                              : buckets,
                              bucket_to_json(night, each));
    if (summary->buckets.count && summary->buckets.items->state < BUCKET_WAIVED) {
        json_object_set(out, "divergence",
                        json_object_get(json_array_get(buckets, 0), "divergence"));
        json_object_set(out, "trace", json_object_get(json_array_get(buckets, 0), "trace"));
    }
    FOR_EACH (baseline_bucket, each, night->baseline)
        if (absent_status(night, each))
            json_array_append_new(absent,
                                  json_pack("{s:s, s:s, s:s}", "design", each->design, "signature",
                                            each->signature, "status", absent_status(night, each)));
    FOR_EACH (waiver, each, night->waivers)
        if (!waiver_is_used(night, each))
            json_array_append_new(unused, record_to_json(&waiver_layout, each));
}

static json_t *rates(const night_totals *totals, double seconds) {
    double per_second = seconds > 0 ? 1 / seconds : 0;
    return json_pack("{s:f, s:f, s:f, s:f}", "seconds", seconds, "cases_per_second",
                     (double)totals->cases * per_second, "instructions_per_second",
                     (double)totals->retired * per_second, "cycles_per_second",
                     (double)totals->cycles * per_second);
}

// The night's throughput is by the clock; a target's is for one worker.
static void add_targets(json_t *out, const night_summary *summary) {
    const tally *night = summary->night;
    json_t *targets = new_list(out, "targets"),
           *throughput = rates(&summary->totals, night->seconds),
           *each_rates = new_list(throughput, "targets");
    FOR_EACH (target_tally, each, night->targets) {
        json_t *shown = record_to_json(&shown_target_layout, each),
               *rate = rates(&each->totals, (double)each->microseconds * 1e-6);
        json_object_set_new(shown, "totals", record_to_json(&totals_layout, &each->totals));
        if (!night->seeds.is_open)
            set_number(shown, "planned", each->planned);
        set_number(rate, "tuned_cases", each->tuned_cases);
        json_array_append_new(targets, shown);
        json_array_append_new(each_rates, rate);
    }
    set_number(throughput, "started", night->started);
    json_object_set_new(out, "throughput", throughput);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static json_t *bins_to_json(const night_summary *summary) {
    json_t *coverage = json_pack("{s:I, s:I}", "reachable", (json_int_t)summary->bins, "hit",
                                 (json_int_t)summary->bins_hit),
           *groups = new_list(coverage, "groups");
    FOR_EACH (bin_group, group, summary->night->bins) {
        if (group->covered.count) // Their order depends on that of the shards.
            qsort(group->covered.items, group->covered.count, sizeof(char *), by_text);
        json_t *shown = record_to_json(&bin_group_layout, group);
        set_number(shown, "reachable", group->covered.count + group->holes.count);
        set_number(shown, "hit", group->covered.count);
        json_array_append_new(groups, shown);
    }
    return coverage;
}

static void add_plan(json_t *out, const night_summary *summary) {
    const tally *night = summary->night;
    seed_range seeds = night->seeds;
    json_object_set_new(out, "seeds",
                        seeds.count
                            ? json_pack("{s:I, s:n}", "first", (json_int_t)seeds.first, "last")
                            : json_null());
    if (!seeds.is_open) {
        set_number(json_object_get(out, "seeds"), "last", seeds.first + seeds.count - 1);
        set_number(out, "planned", summary->planned);
    }
    json_object_set_new(out, "left_out",
                        json_pack("{s:I, s:I}", "cases", (json_int_t)summary->files_left_out,
                                  "seeds", (json_int_t)summary->seeds_left_out));
    json_t *present = json_array();
    FOR_EACH (listed_number, each, night->shards)
        json_array_append_new(present, json_integer((json_int_t)each->value));
    json_object_set_new(
        out, "shards",
        json_pack("{s:I, s:o}", "count", (json_int_t)night->shard_count, "present", present));
    json_object_set(out, "weighted_toward", night->weights);
}

json_t *summary_to_json(const night_summary *summary) {
    const night_totals *totals = &summary->totals;
    bool has_message = summary->verdict == VERDICT_ERROR || summary->verdict == VERDICT_INCOMPLETE;
    json_t *out = result_to_json(&(run_result){.schema = 1,
                                               .verdict = summary->verdict,
                                               .retired = totals->retired,
                                               .cycles = totals->cycles,
                                               .out_of_order = totals->out_of_order,
                                               .compared = totals->compared,
                                               .message = has_message ? summary->headline : NULL,
                                               .build_failed = summary->build_failed});
    set_text(out, "headline", summary->headline);
    set_text(out, "version", summary->night->version);
    set_texts(out, "problems", &summary->problems);
    set_texts(out, "notes", &summary->notes);
    json_object_set_new(out, "totals", record_to_json(&totals_layout, totals));
    add_plan(out, summary);
    add_buckets(out, summary);
    add_targets(out, summary);
    json_object_set_new(out, "coverage", bins_to_json(summary));
    json_object_set_new(out, "line_coverage", line_report_to_json(&summary->lines));
    json_t *trend = new_list(out, "trend");
    FOR_EACH (earlier_night, each, summary->night->trend)
        json_array_append_new(trend, record_to_json(&earlier_night_layout, each));
    return out;
}
