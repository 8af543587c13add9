// The summary in a terminal.
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"
#include "harness/nightly/report/wording.h"
#include "harness/support/json_fields.h"

static void print_label(const char *label, FILE *out) {
    fprintf(out, "  %-11s", label);
}

static void print_line(const char *label, const char *text, FILE *out) {
    print_label(label, out);
    print_plain(out, "%s\n", text);
}

static void print_bucket(const json_t *bucket, FILE *out) {
    const json_t *first = json_array_get(json_object_get(bucket, "examples"), 0),
                 *shrunk = json_object_get(bucket, "shrunk");
    print_label(bucket_state(bucket), out);
    print_plain(out, "%s  x%s, first in %s on %s\n", get_text(bucket, "signature"),
                field_text(bucket, "count").text, get_text(first, "case"),
                get_text(first, "target"));
    if (has_field(bucket, "waiver"))
        print_line("", get_text(bucket, "waiver"), out);
    else if (has_field(bucket, "replay"))
        print_line("", get_text(has_field(shrunk, "replay") ? shrunk : bucket, "replay"), out);
}

static void print_unchecked(const json_t *group, FILE *out) {
    const json_t *first = json_array_get(json_object_get(group, "examples"), 0);
    fprintf(out, "  %-10s ", get_text(group, "verdict"));
    print_plain(out, "x%s, first in %s on %s\n", field_text(group, "count").text,
                get_text(first, "case"), get_text(first, "target"));
    print_line("", get_text(first, "message"), out);
}

static void print_absent(const json_t *bucket, FILE *out) {
    print_label(get_text(bucket, "status"), out);
    print_plain(out, "%s on %s\n", get_text(bucket, "signature"), get_text(bucket, "design"));
}

static void print_problem(const json_t *text, FILE *out) {
    print_line("problem", json_string_value(text), out);
}

static void print_note(const json_t *text, FILE *out) {
    print_line("note", json_string_value(text), out);
}

static void print_each(const json_t *summary, const char *key,
                       void (*print)(const json_t *, FILE *), FILE *out) {
    const json_t *list = json_object_get(summary, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_equal(json_array_get(list, i), json_object_get(summary, "headline")))
            print(json_array_get(list, i), out);
}

static void print_coverage(const char *label, const json_t *coverage, const char *whole,
                           const char *things, FILE *out) {
    if (!get_number(coverage, whole))
        return;
    print_label(label, out);
    fprintf(out, "%s: %s of %s %s\n",
            percent_text(get_number(coverage, "hit"), get_number(coverage, whole)).text,
            field_text(coverage, "hit").text, field_text(coverage, whole).text, things);
}

void text_print(const json_t *summary, FILE *out) {
    const json_t *totals = json_object_get(summary, "totals"),
                 *throughput = json_object_get(summary, "throughput");
    print_plain(out, "%s: %s\n", verdict_word(summary), get_text(summary, "headline"));
    print_each(summary, "problems", print_problem, out);
    print_each(summary, "buckets", print_bucket, out);
    print_each(summary, "errors", print_unchecked, out);
    print_each(summary, "skipped", print_unchecked, out);
    print_each(summary, "absent", print_absent, out);
    print_each(summary, "notes", print_note, out);
    print_label("cases", out);
    fprintf(out, "%s passed, %s diverged, %s errors, %s skipped\n",
            field_text(totals, "passed").text, field_text(totals, "diverged").text,
            field_text(totals, "errors").text, field_text(totals, "skipped").text);
    print_label("retired", out);
    fprintf(out, "%s instructions (%s out of order) in %s\n", field_text(totals, "retired").text,
            field_text(totals, "out_of_order").text,
            duration_text(json_number_value(json_object_get(throughput, "seconds"))).text);
    print_coverage("coverage", json_object_get(summary, "coverage"), "reachable", "bins", out);
    print_coverage("RTL lines", json_object_get(summary, "line_coverage"), "lines", "lines", out);
}
