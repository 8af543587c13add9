// The HTML page: the verdict, then what broke, then how much the rest means.
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/page_parts.h"
#include "harness/nightly/report/report.h"
#include "harness/nightly/report/wording.h"
#include "harness/support/json_fields.h"

static short_text rate_text(const json_t *throughput, const char *key) {
    double rate = json_number_value(json_object_get(throughput, key));
    short_text out = count_text((uint64_t)rate);
    if (rate < 100)
        snprintf(out.text, sizeof out.text, "%.2f", rate);
    return out;
}

static void print_remarks(const json_t *summary, const char *key, FILE *out) {
    size_t i;
    const json_t *remark;
    json_array_foreach(json_object_get(summary, key), i, remark) {
        if (!json_equal(remark, json_object_get(summary, "headline")))
            print_markup(out, "<li>%s", json_string_value(remark));
    }
}

static void print_verdict(const json_t *summary, FILE *out) {
    const json_t *shards = json_object_get(summary, "shards");
    size_t present = json_array_size(json_object_get(shards, "present"));
    print_markup(out, "<header class='%s'><h1>%s</h1><p class=lead>%s</p><ul>",
                 get_text(summary, "verdict"), verdict_word(summary),
                 get_text(summary, "headline"));
    print_remarks(summary, "problems", out);
    print_remarks(summary, "notes", out);
    if (present < get_number(shards, "count"))
        print_markup(out, "<li>this page covers %s of %s shards", count_text(present).text,
                     field_text(shards, "count").text);
    fputs("</ul></header>\n", out);
}

static void print_figure(short_text value, const char *meaning, FILE *out) {
    print_markup(out, "<div><b>%s</b>%s</div>", value.text, meaning);
}

static void print_figures(const json_t *summary, FILE *out) {
    const json_t *totals = json_object_get(summary, "totals"),
                 *bins = json_object_get(summary, "coverage"),
                 *lines = json_object_get(summary, "line_coverage"),
                 *throughput = json_object_get(summary, "throughput");
    fputs("<div class=figures>", out);
    print_figure(field_text(totals, "cases"), "cases", out);
    print_figure(field_text(totals, "retired"), "instructions matched", out);
    print_figure(percent_text(get_number(totals, "out_of_order"), get_number(totals, "retired")),
                 "finished out of order", out);
    print_figure(percent_text(get_number(bins, "hit"), get_number(bins, "reachable")),
                 "of functional bins hit", out);
    if (has_field(summary, "line_coverage"))
        print_figure(percent_text(get_number(lines, "hit"), get_number(lines, "lines")),
                     "of RTL lines hit", out);
    print_figure(duration_text(json_number_value(json_object_get(throughput, "seconds"))),
                 "of running time", out);
    fputs("</div>\n", out);
}

static void print_target_row(const json_t *target, const json_t *throughput, FILE *out) {
    static const char *const counts[] = {"passed", "diverged", "errors", "skipped", "retired"};
    const json_t *options = json_object_get(target, "options");
    print_markup(out, "<tr><td>%s", get_text(target, "label"));
    if (has_field(options, "mutant"))
        print_markup(out, " <span class=dim>with mutant %s</span>", get_text(options, "mutant"));
    fputs("<td class=number>", out);
    char hash[13];
    snprintf(hash, sizeof hash, "%s", get_text(target, "rtl_hash"));
    print_markup(out, "<code title='%s'>%s</code>", get_text(target, "tool_version"), hash);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        print_markup(out, "<td class=number>%s",
                     field_text(json_object_get(target, "totals"), counts[i]).text);
    print_markup(out, "<td class=number>%s<td class=number>%s\n",
                 rate_text(throughput, "instructions_per_second").text,
                 rate_text(throughput, "cycles_per_second").text);
}

static void print_throughput(const json_t *summary, FILE *out) {
    const json_t *throughput = json_object_get(summary, "throughput");
    fputs("<section id=throughput><h2>Designs and throughput</h2><div class=card><table><tr>"
          "<th>Design<th class=number>RTL<th class=number>Passed<th class=number>Diverged<th "
          "class=number>Errors"
          "<th class=number>Skipped<th class=number>Instructions<th class=number>Instructions/s"
          "<th class=number>Cycles/s\n",
          out);
    size_t i;
    json_t *each;
    json_array_foreach(json_object_get(summary, "targets"), i, each) {
        print_target_row(each, json_array_get(json_object_get(throughput, "targets"), i), out);
    }
    print_markup(out,
                 "</table><p class=dim>Rates are one worker's. All together ran %s cases and %s "
                 "instructions a second. Elements compared:",
                 rate_text(throughput, "cases_per_second").text,
                 rate_text(throughput, "instructions_per_second").text);
    const json_t *compared = json_object_get(summary, "compared");
    json_t *spaces = sorted_keys(compared);
    json_array_foreach(spaces, i, each) {
        print_markup(out, "%s %s %s", i ? ";" : "", json_string_value(each),
                     field_text(compared, json_string_value(each)).text);
    }
    fputs(json_array_size(spaces) ? ".</p></div></section>\n" : " none.</p></div></section>\n",
          out);
    json_decref(spaces);
}

static void print_timelines(const json_t *summary, FILE *out) {
    size_t i, shown = 0;
    const json_t *target;
    json_array_foreach(json_object_get(summary, "targets"), i, target) {
        if (!has_field(target, "timeline"))
            continue;
        if (!shown)
            fputs("<section id=timelines><h2>Unit timeline</h2>\n", out);
        print_markup(out,
                     "<details class=card%s><summary>%s <span class=dim>at the start of one "
                     "case</span></summary>",
                     shown++ ? "" : " open", get_text(target, "label"));
        page_print_timeline(json_object_get(target, "timeline"), NULL, out);
        fputs("</details>\n", out);
    }
    if (shown)
        fputs("</section>\n", out);
}

static void print_results(const json_t *target, FILE *out) {
    const json_t *results = json_object_get(target, "results"), *result;
    if (!json_array_size(results))
        return;
    print_markup(out,
                 "<details class=card><summary>%s <span class=dim>%s of %s cases listed</span>"
                 "</summary><table><tr><th>Case<th>Verdict<th class=number>Instructions\n",
                 get_text(target, "label"), count_text(json_array_size(results)).text,
                 field_text(json_object_get(target, "totals"), "cases").text);
    size_t i;
    json_array_foreach(results, i, result) {
        print_markup(out,
                     "<tr><td class=case>%s<td><span class='badge %s'>%s</span>%s%s"
                     "<td class=number>%s\n",
                     get_text(result, "case"), get_text(result, "verdict"),
                     get_text(result, "verdict"), get_text(result, "signature"),
                     get_text(result, "message"), field_text(result, "retired").text);
    }
    fputs("</table></details>\n", out);
}

void page_print(const json_t *summary, FILE *out) {
    print_markup(out,
                 "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
                 "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
                 "<meta http-equiv=Content-Security-Policy "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                 "<title>%s: lockstep nightly</title>\n",
                 verdict_word(summary));
    fprintf(out, "<style>\n%s</style></head><body>\n", page_style);
    print_verdict(summary, out);
    print_figures(summary, out);
    page_print_findings(summary, out);
    page_print_coverage(summary, out);
    print_throughput(summary, out);
    print_timelines(summary, out);
    fputs("<section id=cases><h2>Cases</h2>\n", out);
    const json_t *targets = json_object_get(summary, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++)
        print_results(json_array_get(targets, i), out);
    print_markup(out, "</section><footer>lockstep %s</footer></body></html>\n",
                 get_text(summary, "version"));
}
