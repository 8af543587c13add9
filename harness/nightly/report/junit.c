// JUnit XML: a suite for each target with a test for each listed case, and a suite for the night,
// which holds its problems and the cases beyond the listed ones.
#include <stdlib.h>
#include <string.h>

#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"
#include "harness/nightly/report/wording.h"
#include "harness/nightly/tally.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

// A test is {"name", "group": the summary's bucket or error group, or none if it passed}, with an
// optional "message". A suite is {"name", "tests"}.

static const char *outcome_element(const json_t *test) {
    const json_t *group = json_object_get(test, "group");
    if (!group)
        return "";
    const char *total = verdict_total(get_text(group, "verdict"));
    return has_field(group, "waiver") || !strcmp(total, "skipped") ? "skipped"
           : !strcmp(total, "diverged")                            ? "failure"
                                                                   : "error";
}

static json_t *all_groups(const json_t *summary) {
    json_t *groups = json_array();
    json_array_extend(groups, json_object_get(summary, "buckets"));
    json_array_extend(groups, json_object_get(summary, "errors"));
    json_array_extend(groups, json_object_get(summary, "skipped"));
    return groups;
}

// Returns the number of groups if the result passed.
static size_t find_group(const json_t *groups, const json_t *target, const json_t *result) {
    size_t i;
    const json_t *group;
    json_array_foreach(groups, i, group) {
        if (!strcmp(get_text(group, "design"), get_text(target, "design")) &&
            !strcmp(get_text(group, "verdict"), get_text(result, "verdict")) &&
            !strcmp(get_text(group, "signature"), get_text(result, "signature")))
            break;
    }
    return i;
}

// Counts each result in `listed`, by its group.
static json_t *target_suite(const json_t *target, const json_t *groups, uint64_t *listed) {
    json_t *tests = json_array(), *result;
    size_t i;
    json_array_foreach(json_object_get(target, "results"), i, result) {
        size_t place = find_group(groups, target, result);
        listed[place]++;
        json_array_append_new(tests,
                              json_pack("{s:s, s:O*, s:O*}", "name", get_text(result, "case"),
                                        "group", json_array_get(groups, place), "message",
                                        json_object_get(result, "message")));
    }
    return json_pack("{s:s, s:o}", "name", get_text(target, "label"), "tests", tests);
}

static json_t *night_suite(const json_t *summary, const json_t *groups, const uint64_t *listed) {
    json_t *tests = json_array(), *each;
    size_t i;
    json_array_foreach(json_object_get(summary, "problems"), i, each) {
        json_array_append_new(tests, json_pack("{s:O, s:{s:s}, s:O}", "name", each, "group",
                                               "verdict", "incomplete", "message", each));
    }
    json_array_foreach(groups, i, each) {
        if (get_number(each, "count") <= listed[i])
            continue;
        json_t *name = json_sprintf("further cases of %s: %s %s", get_text(each, "design"),
                                    get_text(each, "verdict"), get_text(each, "signature"));
        json_t *message =
            json_sprintf("%s cases", count_text(get_number(each, "count") - listed[i]).text);
        json_array_append_new(
            tests, json_pack("{s:o, s:O, s:o}", "name", name, "group", each, "message", message));
    }
    if (get_number(json_object_get(summary, "totals"), "passed") > listed[json_array_size(groups)])
        json_array_append_new(tests, json_pack("{s:s}", "name", "further cases that passed"));
    return json_pack("{s:s, s:o}", "name", "night", "tests", tests);
}

static void print_outcome(const json_t *test, FILE *out) {
    const json_t *group = json_object_get(test, "group");
    const char *message = has_field(group, "waiver")   ? get_text(group, "waiver")
                          : has_field(test, "message") ? get_text(test, "message")
                                                       : get_text(group, "signature");
    print_markup(out, "<%s message=\"%s\"", outcome_element(test), message);
    if (strcmp(outcome_element(test), "skipped") != 0)
        print_markup(out, " type=\"%s\"", get_text(group, "verdict"));
    fputc('>', out);
    const json_t *first = json_array_get(json_object_get(group, "examples"), 0),
                 *divergence = json_object_get(group, "divergence");
    if (divergence)
        print_markup(out, "%s (%s). The bucket's first case is %s:\n%s\n%s\n%s",
                     get_text(group, "signature"), bucket_state(group), get_text(first, "case"),
                     get_text(divergence, "text"), get_text(divergence, "detail"),
                     get_text(group, "replay"));
    fprintf(out, "</%s>", outcome_element(test));
}

static void print_counts(const json_t *tests, FILE *out) {
    size_t failures = 0, errors = 0, skipped = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const char *element = outcome_element(json_array_get(tests, i));
        failures += !strcmp(element, "failure");
        errors += !strcmp(element, "error");
        skipped += !strcmp(element, "skipped");
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
            json_array_size(tests), failures, errors, skipped);
}

static void print_suite(const json_t *suite, const json_t *throughput, FILE *out) {
    const json_t *tests = json_object_get(suite, "tests"), *test;
    if (!json_array_size(tests))
        return;
    print_markup(out, " <testsuite name=\"%s\"", get_text(suite, "name"));
    print_counts(tests, out);
    fprintf(out, " time=\"%.3f\">\n", json_number_value(json_object_get(throughput, "seconds")));
    size_t i;
    json_array_foreach(tests, i, test) {
        print_markup(out, "  <testcase classname=\"%s\" name=\"%s\">", get_text(suite, "name"),
                     get_text(test, "name"));
        if (has_field(test, "group"))
            print_outcome(test, out);
        fputs("</testcase>\n", out);
    }
    fputs(" </testsuite>\n", out);
}

static json_t *make_suites(const json_t *summary) {
    json_t *groups = all_groups(summary), *suites = json_array(), *target;
    uint64_t *listed = allocate_zeroed(json_array_size(groups) + 1, sizeof *listed);
    size_t i;
    json_array_foreach(json_object_get(summary, "targets"), i, target) {
        json_array_append_new(suites, target_suite(target, groups, listed));
    }
    json_array_append_new(suites, night_suite(summary, groups, listed));
    free(listed);
    json_decref(groups);
    return suites;
}

void junit_print(const json_t *summary, FILE *out) {
    const json_t *throughput = json_object_get(summary, "throughput");
    json_t *suites = make_suites(summary), *all_tests = json_array(), *suite;
    size_t i;
    json_array_foreach(suites, i, suite) {
        json_array_extend(all_tests, json_object_get(suite, "tests"));
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lockstep nightly\"", out);
    print_counts(all_tests, out);
    fprintf(out, " time=\"%.3f\">\n", json_number_value(json_object_get(throughput, "seconds")));
    json_array_foreach(suites, i, suite) {
        print_suite(suite, json_array_get(json_object_get(throughput, "targets"), i), out);
    }
    fputs("</testsuites>\n", out);
    json_decref(all_tests);
    json_decref(suites);
}
