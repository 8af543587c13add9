#include "harness/nightly/tally.h"

#include <stdlib.h>
#include <string.h>

#include "harness/nightly/line_coverage.h"
#include "harness/nightly/report/report.h"
#include "harness/result/result.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/rng.h"
#include "sim/support/unit_test.h"

enum { SHARDS = 3, SHUFFLED_CASES = 300, LONG_NIGHT = 20000 };

static json_t *new_tally(unsigned number, unsigned count) {
    return tally_create(json_pack("{s:{s:i}, s:[{s:s, s:s, s:s, s:[]}]}", "seeds", "first", 1,
                                  "targets", "design", "d", "label", "d", "isa", "npu", "files"),
                        (shard){number, count});
}

// A quarter each pass, give an error with a message of their own, or fall in one of two buckets.
static void add_case(json_t *tally, uint64_t position) {
    static const char *const verdicts[] = {"pass", "error", "diverged", "diverged"};
    json_t *result = result_create(verdicts[position % 4]);
    set_number(result, "retired", position);
    set_text(result, "message", count_text(position).text);
    if (result_is(result, "diverged"))
        json_object_set_new(result, "divergence",
                            json_pack("{s:s, s:I}", "signature", position % 2 ? "1:odd" : "1:even",
                                      "index", (json_int_t)position));
    tally_add(tally, (case_id){0, position}, result, 0);
    json_decref(result);
}

static void order_and_sharding_make_no_difference(void **state) {
    (void)state;
    json_t *whole = new_tally(1, 1), *shards[SHARDS];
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
    for (unsigned i = 1; i < SHARDS; i++) {
        tally_merge(shards[0], shards[i]);
        json_decref(shards[i]);
    }
    const json_t *groups = json_object_get(shards[0], "groups");
    assert_true(json_equal(groups, json_object_get(whole, "groups")));
    assert_string_equal(get_text(group_first(json_object_get(groups, "d\n1:odd")), "case"),
                        "seed 4");
    assert_true(json_equal(json_object_get(tally_target(shards[0], 0), "totals"),
                           json_object_get(tally_target(whole, 0), "totals")));
    json_decref(shards[0]);
    json_decref(whole);
}

static char *junit_of(const json_t *tally) {
    json_t *summary = summary_create(tally, (summary_sources){(const char *[]){"."}, 1, true});
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    junit_print(summary, out);
    fclose(out);
    json_decref(summary);
    return text;
}

static void a_long_night_stays_small_and_loses_no_failure(void **state) {
    (void)state;
    json_t *tally = new_tally(1, 1);
    size_t early_size = 0;
    for (uint64_t i = 0; i < LONG_NIGHT; i++) {
        add_case(tally, i);
        if (i == LISTED_SEEDS)
            early_size = json_dumpb(tally, NULL, 0, 0);
    }
    assert_in_range(json_dumpb(tally, NULL, 0, 0), early_size, early_size + 50);
    char *junit = junit_of(tally);
    assert_non_null(strstr(junit, "diverged 1:odd\"><failure message=\"4,750 cases\""));
    free(junit);
    json_decref(tally);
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
    json_t *summary = line_coverage_summary(total);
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
    json_t *probes = json_pack("[s]", "probe.sv");
    line_coverage_drop_files(total, probes);
    json_t *summary = line_coverage_summary(total);
    json_t *expected = json_pack("[{sssisisis[i]}]", "file", path, "lines", 1, "hit", 0,
                                 "uncounted", 2, "holes", 3);
    assert_true(json_equal(json_object_get(summary, "files"), expected));
    json_decref(expected);
    json_decref(summary);
    json_decref(probes);
    json_decref(total);
    directory_remove(directory);
    free(path);
    free(directory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probes_and_blocks_that_return_are_not_holes),
        cmocka_unit_test(order_and_sharding_make_no_difference),
        cmocka_unit_test(a_long_night_stays_small_and_loses_no_failure),
        cmocka_unit_test(a_line_needs_each_point_in_some_instance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
