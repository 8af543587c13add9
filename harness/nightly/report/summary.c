#include "harness/coverage/coverage.h"
#include "harness/nightly/line_coverage.h"
#include "harness/nightly/report/findings.h"
#include "harness/nightly/report/verdict.h"
#include "harness/nightly/tally.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"

static json_t *zero_totals(void) {
    return json_pack("{s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:{}}", "cases", 0, "passed", 0,
                     "diverged", 0, "skipped", 0, "errors", 0, "retired", 0, "out_of_order", 0,
                     "cycles", 0, "compared");
}

static json_t *listed_results(const json_t *tally, size_t index) {
    const json_t *listed = json_object_get(tally_target(tally, index), "listed");
    size_t files = json_array_size(json_object_get(tally_planned_target(tally, index), "files"));
    json_t *results = json_array();
    for (uint64_t position = 0; position < files + LISTED_SEEDS; position++) {
        json_t *result = json_object_get(listed, count_text(position).text);
        if (!result)
            continue;
        json_t *named =
            json_pack("{s:o?}", "case", tally_case_name(tally, (case_id){index, position}));
        json_object_update(named, result);
        json_array_append_new(results, named);
    }
    return results;
}

static bool has_open_seeds(const json_t *tally) {
    const json_t *seeds = json_object_get(json_object_get(tally, "plan"), "seeds");
    return has_field(seeds, "first") && !has_field(seeds, "last");
}

static json_t *describe_target(const json_t *tally, size_t index) {
    static const char *const facts[] = {"rtl_hash", "tool_version", "unseen", "timeline"};
    const json_t *state = tally_target(tally, index);
    json_t *shown = json_copy(tally_planned_target(tally, index)), *totals = zero_totals();
    json_object_del(shown, "files");
    json_object_del(shown, "has_seeds");
    json_object_set(shown, "options",
                    json_object_get(json_object_get(json_object_get(tally, "plan"), "designs"),
                                    get_text(shown, "design")));
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        json_object_set(shown, facts[i], json_object_get(state, facts[i]));
    json_object_set(shown, "problem",
                    json_object_get(json_object_get(state, "problem"), "message"));
    if (!has_open_seeds(tally))
        set_number(shown, "planned", get_number(state, "planned"));
    add_totals(totals, json_object_get(state, "totals"));
    json_object_set_new(shown, "totals", totals);
    json_object_set_new(shown, "results", listed_results(tally, index));
    return shown;
}

static void add_targets(json_t *summary, const json_t *tally) {
    static const char *const contract[] = {"retired", "out_of_order", "cycles", "compared"};
    json_t *targets = json_array(), *totals = zero_totals();
    uint64_t planned = 0;
    for (size_t i = 0; tally_target(tally, i); i++) {
        json_t *shown = describe_target(tally, i);
        add_totals(totals, json_object_get(shown, "totals"));
        planned += get_number(shown, "planned");
        json_array_append_new(targets, shown);
    }
    for (size_t i = 0; i < sizeof contract / sizeof *contract; i++)
        json_object_set(summary, contract[i], json_object_get(totals, contract[i]));
    if (!has_open_seeds(tally))
        set_number(summary, "planned", planned);
    json_object_set_new(summary, "totals", totals);
    json_object_set_new(summary, "targets", targets);
}

static json_t *rates(const json_t *totals, double seconds) {
    double per_second = seconds > 0 ? 1 / seconds : 0;
    return json_pack("{s:f, s:f, s:f, s:f}", "seconds", seconds, "cases_per_second",
                     (double)get_number(totals, "cases") * per_second, "instructions_per_second",
                     (double)get_number(totals, "retired") * per_second, "cycles_per_second",
                     (double)get_number(totals, "cycles") * per_second);
}

// The night's is by the clock; a target's is for one worker.
static json_t *describe_throughput(const json_t *summary, const json_t *tally) {
    json_t *throughput = rates(json_object_get(summary, "totals"),
                               json_number_value(json_object_get(tally, "seconds")));
    json_t *targets = json_array();
    for (size_t i = 0; tally_target(tally, i); i++) {
        const json_t *state = tally_target(tally, i);
        json_array_append_new(targets, rates(json_object_get(state, "totals"),
                                             (double)get_number(state, "microseconds") * 1e-6));
    }
    json_object_set_new(throughput, "targets", targets);
    return throughput;
}

json_t *summary_create(const json_t *tally, summary_sources sources) {
    const json_t *identity = json_object_get(tally, "plan");
    json_t *summary = result_create("pass");
    json_object_set(summary, "version", json_object_get(identity, "version"));
    json_object_set(summary, "seeds", json_object_get(identity, "seeds"));
    json_object_set_new(summary, "shards",
                        json_pack("{s:O, s:O}", "count", json_object_get(tally, "shard_count"),
                                  "present", json_object_get(tally, "shards")));
    add_targets(summary, tally);
    findings_add(summary, tally, sources);
    verdict_add(summary, tally, sources.is_whole_night);
    json_object_set_new(summary, "coverage", coverage_summary(json_object_get(tally, "coverage")));
    json_object_set_new(summary, "line_coverage",
                        line_coverage_summary(json_object_get(tally, "lines")));
    json_object_set(summary, "weighted_toward", json_object_get(identity, "weights"));
    json_object_set_new(summary, "throughput", describe_throughput(summary, tally));
    return summary;
}
