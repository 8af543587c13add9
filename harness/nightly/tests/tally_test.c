#include "harness/nightly/tally.h"

#include <stdlib.h>
#include <string.h>

#include "harness/nightly/line_coverage.h"
#include "harness/nightly/report/report.h"

#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/rng.h"
#include "sim/support/unit_test.h"

enum { SHARDS = 3, SHUFFLED_CASES = 300, LONG_NIGHT = 20000 };

static tally *new_tally(unsigned number, unsigned count) {
    tally *night = tally_create((shard){number, count});
    night->seeds = (seed_range){1, OPEN_SEEDS, true};
    night->finished = true;
    *(target_tally *)LIST_ADD(&night->targets) = (target_tally){.design = copy_string("d"),
                                                                .label = copy_string("d"),
                                                                .isa = copy_string("npu"),
                                                                .has_seeds = true};
    return night;
}

static void add_divergence(tally *night, uint64_t position, const char *signature,
                           const char *signature_v1) {
    run_result *result = result_new(VERDICT_DIVERGED, NULL);
    result->divergence = divergence_new(DIVERGENCE_PROTOCOL, 0);
    result->divergence->blamed.index = known_number(position);
    result->divergence->signature = copy_string(signature);
    result->divergence->signature_v1 = copy_if_any(signature_v1);
    tally_add(night, (case_id){0, position}, result, 0);
    result_free(result);
}

// A quarter each pass, give an error with a message of their own, or fall in one of two buckets.
static void add_case(tally *night, uint64_t position) {
    if (position % 4 >= 2) {
        add_divergence(night, position, position % 2 ? "1:odd" : "1:even",
                       position % 3 ? "1:a" : "1:b");
        return;
    }
    run_result *result = result_new(position % 4 ? VERDICT_ERROR : VERDICT_PASS, NULL);
    result->retired = position;
    result_explain(result, "%s", count_text(position).text);
    tally_add(night, (case_id){0, position}, result, 0);
    result_free(result);
}

static night_summary *judge(tally *night) {
    return summary_create(night, (summary_sources){(const char *[]){"."}, 1, true});
}

static json_t *report_of(tally *night) {
    night_summary *summary = judge(night);
    json_t *report = summary_to_json(summary);
    summary_destroy(summary);
    json_object_del(report, "shards");
    json_object_del(report, "throughput");
    return report;
}

static void order_and_sharding_make_no_difference(void **state) {
    (void)state;
    tally *whole = new_tally(1, 1), *shards[SHARDS];
    uint64_t order[SHUFFLED_CASES] = {0};
    rng source = {7};
    for (uint32_t i = 0; i < SHUFFLED_CASES; i++) {
        add_case(whole, i);
        uint32_t place = rng_below(&source, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (unsigned i = 0; i < SHARDS; i++)
        shards[i] = new_tally(i + 1, SHARDS);
    for (size_t i = 0; i < SHUFFLED_CASES; i++)
        add_case(shards[rng_below(&source, SHARDS)], order[i]);
    for (unsigned i = 1; i < SHARDS; i++)
        tally_merge(shards[0], shards[i]);
    json_t *merged = report_of(shards[0]), *single = report_of(whole);
    assert_true(json_equal(merged, single));
    const json_t *odd = json_array_get(json_object_get(merged, "buckets"), 1);
    assert_string_equal(get_text(json_array_get(json_object_get(odd, "examples"), 0), "case"),
                        "seed 4");
    json_decref(merged);
    json_decref(single);
}

static size_t stored_size(const tally *night) {
    json_t *stored = record_to_json(&tally_layout, night);
    size_t size = json_dumpb(stored, NULL, 0, 0);
    json_decref(stored);
    return size;
}

static void a_long_night_stays_small_and_loses_no_failure(void **state) {
    (void)state;
    tally *night = new_tally(1, 1);
    size_t early_size = 0, size;
    for (uint64_t i = 0; i < LONG_NIGHT; i++) {
        add_case(night, i);
        if (i == LISTED_SEEDS)
            early_size = stored_size(night);
    }
    assert_in_range(stored_size(night), early_size, early_size + 50);
    night_summary *summary = judge(night);
    char *junit;
    FILE *out = open_memstream(&junit, &size);
    junit_print(summary, out);
    fclose(out);
    assert_non_null(strstr(junit, "diverged 1:odd\"><failure message=\"4,750 cases\""));
    free(junit);
    summary_destroy(summary);
}

// One broken rule, which version 1 split by the instruction that was running.
static bucket_state state_of_split_bucket(const char *waived, const char *in_baseline) {
    tally *night = new_tally(1, 1);
    add_divergence(night, 0, "2:protocol:lane[3]", "1:protocol:-:A");
    add_divergence(night, 1, "2:protocol:lane[3]", "1:protocol:-:B");
    *(waiver *)LIST_ADD(&night->waivers) = (waiver){copy_string(waived), copy_string("why"), NULL};
    *(baseline_bucket *)LIST_ADD(&night->baseline) =
        (baseline_bucket){copy_string("d"), copy_string(in_baseline), false};
    night_summary *summary = judge(night);
    bucket_state found = summary->buckets.items->state;
    assert_int_equal(summary->buckets.count, 1);
    assert_int_equal(absent_status(night, night->baseline.items) == NULL,
                     summary->buckets.items->is_known);
    summary_destroy(summary);
    return found;
}

static void signatures_of_version_1_keep_matching(void **state) {
    (void)state;
    assert_int_equal(state_of_split_bucket("1:protocol:*", "x"), BUCKET_WAIVED);
    assert_int_equal(state_of_split_bucket("2:protocol:lane[3]", "x"), BUCKET_WAIVED);
    assert_int_equal(state_of_split_bucket("1:protocol:-:A", "x"), BUCKET_NEW);
    assert_int_equal(state_of_split_bucket("x", "1:protocol:-:B"), BUCKET_KNOWN);
}

static json_t *line_summary(const json_t *total) {
    line_report report = line_report_create(total);
    json_t *summary = line_report_to_json(&report);
    line_report_free(&report);
    return summary;
}

static void add_lines(json_t *total, const char *path, const char *records) {
    failure why;
    assert_true(file_replace(path, records, strlen(records), &why));
    json_t *added = line_coverage_read(path, total);
    line_coverage_merge(total, added);
    json_decref(added);
}

static void a_line_needs_each_point_in_some_instance(void **state) {
    (void)state;
    failure why;
    char *directory = directory_create_temporary(&why), *path = format_string("%s/c", directory);
    json_t *total = json_object();
    add_lines(total, path,
              "# SystemC::Coverage-3\n"
              "C '\001f\002a.sv\001l\0023\001n\0021\001o\002if\001S\0023-4,6\001h\002one' 0\n"
              "C '\001f\002a.sv\001l\0023\001n\0021\001o\002if\001S\0023-4,6\001h\002two' 5\n"
              "C '\001f\002a.sv\001l\0023\001n\0022\001o\002else\001h\002one' 0\n"
              "C '\001f\002a.sv\001l\0029\001n\0021\001o\002block\001h\002one' 0\n");
    add_lines(total, path, "C '\001f\002a.sv\001l\0029\001n\0021\001o\002block\001h\002one' 1\n");
    json_t *summary = line_summary(total);
    char *text = json_dumps(json_object_get(summary, "files"), JSON_COMPACT);
    assert_string_equal(
        text, "[{\"file\":\"a.sv\",\"lines\":4,\"hit\":3,\"uncounted\":0,\"holes\":[3]}]");
    free(text);
    json_decref(summary);
    json_decref(total);
    directory_remove(directory);
    free(path);
    free(directory);
}

static void probes_and_blocks_that_return_are_not_holes(void **state) {
    (void)state;
    failure why;
    char *directory = directory_create_temporary(&why), *path = format_string("%s/a.sv", directory);
    const char source[] = "if (a)\n  return 1;\nif (b) x = 1; // no return here\n";
    assert_true(file_replace(path, source, strlen(source), &why));
    json_t *total = json_pack("{s{sbsb}s{sb}}", path, "1-2 1:1 if", false, "3 3:1 if", false,
                              "rtl/probe.sv", "1 1:1 if", false);

    line_coverage_drop_files(total, &(string_list){.items = (char *[]){"probe.sv"}, .count = 1});
    json_t *summary = line_summary(total);
    json_t *expected = json_pack("[{sssisisis[i]}]", "file", path, "lines", 1, "hit", 0,
                                 "uncounted", 2, "holes", 3);
    assert_true(json_equal(json_object_get(summary, "files"), expected));
    json_decref(expected);
    json_decref(summary);

    json_decref(total);
    directory_remove(directory);
    free(path);
    free(directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probes_and_blocks_that_return_are_not_holes),
        cmocka_unit_test(signatures_of_version_1_keep_matching),
        cmocka_unit_test(order_and_sharding_make_no_difference),
        cmocka_unit_test(a_long_night_stays_small_and_loses_no_failure),
        cmocka_unit_test(a_line_needs_each_point_in_some_instance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
