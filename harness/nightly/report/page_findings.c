// The page's buckets, what became of the baseline's, and the cases that could not be checked.
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/page_parts.h"
#include "harness/nightly/report/wording.h"
#include "harness/support/json_fields.h"

enum { OPEN_BUCKETS = 3 };

static void print_fact(const char *name, const json_t *owner, const char *key, FILE *out) {
    if (has_field(owner, key))
        print_markup(out, "<dt>%s<dd>%s", name, get_text(owner, key));
}

static void print_value(const json_t *divergence, const char *key, const char *number_key,
                        FILE *out) {
    if (has_field(divergence, key))
        print_markup(out, "<dt>%s<dd><code>%s</code> <span class=dim>%s</span>", key,
                     get_text(divergence, key), get_text(divergence, number_key));
}

static void print_location(const json_t *divergence, FILE *out) {
    print_fact("where", divergence, "space", out);
    const char *name;
    json_t *coordinate;
    json_object_foreach(json_object_get(divergence, "location"), name, coordinate) {
        print_markup(out, ", %s %s", name,
                     json_is_string(coordinate)
                         ? json_string_value(coordinate)
                         : count_text((uint64_t)json_integer_value(coordinate)).text);
    }
}

static void print_divergence(const json_t *bucket, FILE *out) {
    const json_t *divergence = json_object_get(bucket, "divergence"),
                 *culprit = json_object_get(divergence, "culprit"),
                 *first = json_array_get(json_object_get(bucket, "examples"), 0);
    print_markup(out, "<div><h3>First case</h3><dl><dt>case<dd>%s on %s", get_text(first, "case"),
                 get_text(first, "target"));
    if (has_field(divergence, "index"))
        print_markup(out, "<dt>instruction<dd>%s of slice %s, cycle %s<br><code>%s</code>",
                     field_text(divergence, "index").text, field_text(divergence, "slice").text,
                     field_text(divergence, "cycle").text, get_text(divergence, "text"));
    print_fact(get_text(divergence, "kind"), divergence, "detail", out);
    print_location(divergence, out);
    print_value(divergence, "expected", "expected_number", out);
    print_value(divergence, "actual", "actual_number", out);
    if (has_field(divergence, "ulps"))
        print_markup(out, "<dt>distance<dd>%s ulp", field_text(divergence, "ulps").text);
    const json_t *patterns = json_object_get(divergence, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++)
        print_fact("pattern", json_array_get(patterns, i), "text", out);
    if (has_field(culprit, "reason"))
        print_markup(out, "<dt>culprit<dd><code>%s</code> %s", get_text(culprit, "text"),
                     get_text(culprit, "reason"));
    fputs("</dl></div>\n", out);
}

static void print_command(const json_t *owner, FILE *out) {
    if (has_field(owner, "replay"))
        print_markup(out, "<pre class=command>%s</pre>\n", get_text(owner, "replay"));
}

static void print_shrunk(const json_t *shrunk, FILE *out) {
    if (has_field(shrunk, "program"))
        print_markup(out,
                     "<h3>Shrunk program: %s of %s instructions</h3><pre class=program>%s</pre>\n",
                     field_text(shrunk, "instructions").text,
                     field_text(shrunk, "instructions_before").text, get_text(shrunk, "program"));
    else if (has_field(shrunk, "message"))
        print_markup(out, "<h3>Not shrunk</h3><p>%s</p>\n", get_text(shrunk, "message"));
    print_command(shrunk, out);
}

static void print_examples(const json_t *group, FILE *out) {
    const json_t *examples = json_object_get(group, "examples"), *example;
    print_markup(out, "<h3>Cases: %s of %s</h3>\n", count_text(json_array_size(examples)).text,
                 field_text(group, "count").text);
    size_t i;
    json_array_foreach(examples, i, example) {
        print_markup(out, "<p><b class=case>%s</b> <span class=dim>on %s</span> %s</p>",
                     get_text(example, "case"), get_text(example, "target"),
                     get_text(example, "message"));
        print_command(example, out);
        if (has_field(example, "output"))
            print_markup(out,
                         "<details><summary class=dim>What the RTL printed last</summary>"
                         "<pre>%s</pre></details>\n",
                         get_text(example, "output"));
    }
}

static void print_heading(const json_t *group, const char *state, bool is_open, FILE *out) {
    print_markup(out,
                 "<details class='card group'%s><summary><span class='badge %s'>%s</span>"
                 "<code>%s</code><span class=dim>%s case%s on %s</span></summary>\n",
                 is_open ? " open" : "", state, state, get_text(group, "signature"),
                 field_text(group, "count").text, get_number(group, "count") == 1 ? "" : "s",
                 get_text(group, "design"));
}

static void print_bucket(const json_t *bucket, size_t place, FILE *out) {
    const json_t *divergence = json_object_get(bucket, "divergence"),
                 *timeline = json_object_get(divergence, "timeline");
    print_heading(bucket, bucket_state(bucket),
                  place < OPEN_BUCKETS && !has_field(bucket, "waiver"), out);
    if (has_field(bucket, "waiver"))
        print_markup(out, "<p>This %s bucket is waived: %s</p>\n", get_text(bucket, "status"),
                     get_text(bucket, "waiver"));
    fputs("<div class=columns>", out);
    print_divergence(bucket, out);
    page_print_tile(divergence, out);
    fputs("</div>", out);
    print_shrunk(json_object_get(bucket, "shrunk"), out);
    if (json_array_size(timeline))
        fputs("<h3>Units around the divergence</h3>", out);
    page_print_timeline(timeline, divergence, out);
    print_examples(bucket, out);
    fputs("</details>\n", out);
}

static void print_unchecked(const json_t *group, size_t place, FILE *out) {
    print_heading(group, get_text(group, "verdict"), place < OPEN_BUCKETS, out);
    print_examples(group, out);
    fputs("</details>\n", out);
}

static void print_absent(const json_t *bucket, size_t place, FILE *out) {
    (void)place;
    const char *status = get_text(bucket, "status");
    print_markup(out,
                 "<div class=card><span class='badge %s'>%s</span><code>%s</code> "
                 "<span class=dim>on %s: its trace %s</span></div>\n",
                 status, status, get_text(bucket, "signature"), get_text(bucket, "design"),
                 *status == 'f' ? "now passes" : "was not seen to pass");
}

static void print_section(const json_t *summary, const char *key, const char *title,
                          void (*print)(const json_t *, size_t place, FILE *), FILE *out) {
    const json_t *list = json_object_get(summary, key);
    if (!json_array_size(list))
        return;
    fprintf(out, "<section id=%s><h2>%s</h2>\n", key, title);
    for (size_t i = 0; i < json_array_size(list); i++)
        print(json_array_get(list, i), i, out);
    fputs("</section>\n", out);
}

void page_print_findings(const json_t *summary, FILE *out) {
    print_section(summary, "buckets", "Divergences", print_bucket, out);
    print_section(summary, "errors", "Cases that could not be checked", print_unchecked, out);
    print_section(summary, "absent", "In the baseline, but not tonight", print_absent, out);
    print_section(summary, "skipped", "Skipped", print_unchecked, out);
}
