// The HTML page: the verdict and what ran, then what broke, then how much the rest means.
#include <string.h>
#include <time.h>

#include "harness/nightly/report/page_parts.h"
#include "harness/support/json_fields.h"

// Version 1 kept no date.
static short_text date_text(uint64_t seconds) {
    short_text out = {"not recorded"};
    struct tm parts;
    if (seconds && localtime_r(&(time_t){(time_t)seconds}, &parts))
        strftime(out.text, sizeof out.text, "%a %Y-%m-%d %H:%M %Z", &parts);
    return out;
}

static short_text rate_text(uint64_t count, double seconds) {
    double rate = seconds > 0 ? (double)count / seconds : 0;
    short_text out = count_text((uint64_t)rate);
    if (rate < 100)
        snprintf(out.text, sizeof out.text, "%.2f", rate);
    return out;
}

static void print_remarks(const night_summary *summary, const string_list *remarks, FILE *out) {
    for (size_t i = 0; i < remarks->count; i++)
        if (!same_text(remarks->items[i], summary->headline))
            print_markup(out, "<li>%s", remarks->items[i]);
}

static void print_provenance(const tally *night, FILE *out) {
    string_list revisions = {0}, tools = {0};
    FOR_EACH (target_tally, each, night->targets) {
        if (each->revision && !strings_contain(&revisions, each->revision))
            strings_add(&revisions, each->revision);
        if (each->tool_version)
            strings_add_once(&tools, each->tool_version);
    }
    print_markup(out, "<dl><dt>Started<dd>%s", date_text(night->started).text);
    for (size_t i = 0; i < revisions.count; i++)
        print_markup(out, i ? ", <code>%s</code>" : "<dt>RTL revision<dd><code>%s</code>",
                     revisions.items[i]);
    if (night->command)
        print_markup(out, "<dt>Command<dd><code>%s</code>", night->command);
    print_markup(out, "<dt>Tools<dd>lockstep %s", night->version);
    for (size_t i = 0; i < tools.count; i++)
        print_markup(out, "; %s", tools.items[i]);
    fputs("</dl>", out);
    strings_free(&revisions);
    strings_free(&tools);
}

static void print_header(const night_summary *summary, FILE *out) {
    const tally *night = summary->night;
    page_begin(night->wrapped ? "wrap" : "nightly", verdict_words[summary->verdict],
               verdict_heading(summary->verdict), summary->headline, out);
    fputs("<ul>", out);
    print_remarks(summary, &summary->problems, out);
    print_remarks(summary, &summary->notes, out);
    if (night->shards.count < night->shard_count)
        print_markup(out, "<li>this page covers %s of %s shards",
                     count_text(night->shards.count).text, count_text(night->shard_count).text);
    fputs("</ul>", out);
    print_provenance(night, out);
    fputs("</header>\n", out);
}

static void print_figures(const night_summary *summary, FILE *out) {
    const night_totals *totals = &summary->totals;
    fputs("<h2>What was checked</h2><div class=figures>", out);
    page_print_figure(count_text(totals->cases), "cases", out);
    page_print_figure(count_text(totals->retired), "instructions matched", out);
    if (totals->out_of_order)
        page_print_figure(percent_text(totals->out_of_order, totals->retired),
                          "finished out of order", out);
    if (summary->bins)
        page_print_figure(percent_text(summary->bins_hit, summary->bins), "of functional bins hit",
                          out);
    if (summary->lines.lines)
        page_print_figure(percent_text(summary->lines.hit, summary->lines.lines),
                          "of RTL lines hit", out);
    page_print_figure(duration_text(summary->night->seconds), "of running time", out);
    fputs("</div>\n", out);
}

static void print_trend_row(const earlier_night *row, FILE *out) {
    print_markup(out,
                 "<tr><td>%s<td><span class='badge %s'>%s</span><td class=word><code>%s</code>"
                 "<td class=number>%s<td class=number>%s<td class=number>%s<td class=number>%s"
                 "<td class=number>%s\n",
                 date_text(row->started).text, verdict_words[row->verdict],
                 verdict_words[row->verdict], row->revision, count_text(row->buckets).text,
                 count_text(row->new_buckets).text, count_text(row->diverged).text,
                 count_text(row->cases).text,
                 row->bins ? percent_text(row->bins_hit, row->bins).text : "");
}

static void print_trend(const night_summary *summary, FILE *out) {
    if (!summary->night->trend.count)
        return;
    fputs("<section id=trend><h2>The last nights</h2><div "
          "class=card><table><tr><th>Started<th>Verdict"
          "<th>RTL revision<th class=number>Buckets<th class=number>New<th class=number>Diverged"
          "<th class=number>Cases<th class=number>Bins hit\n",
          out);
    earlier_night tonight = summary_for_trend(summary);
    print_trend_row(&tonight, out);
    for (size_t i = summary->night->trend.count; i--;)
        print_trend_row(&summary->night->trend.items[i], out);
    fputs("</table></div></section>\n", out);
}

static void print_target_row(const target_tally *each, FILE *out) {
    const night_totals *totals = &each->totals;
    const uint64_t counts[] = {totals->passed, totals->diverged, totals->errors, totals->skipped,
                               totals->retired};
    double seconds = (double)each->microseconds * 1e-6;
    char hash[13];
    snprintf(hash, sizeof hash, "%s", each->rtl_hash ? each->rtl_hash : "");
    print_markup(out, "<tr><td>%s", each->label);
    if (has_field(each->options, "mutant"))
        print_markup(out, " <span class=dim>with mutant %s</span>",
                     get_text(each->options, "mutant"));
    if (each->tuned_cases)
        print_markup(out, " <span class=dim>%s on the tuned build</span>",
                     counted(each->tuned_cases, "case").text);
    print_markup(out, "<td class=number><code>%s</code>", hash);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        print_markup(out, "<td class=number>%s", count_text(counts[i]).text);
    print_markup(out, "<td class=number>%s<td class=number>%s\n",
                 seconds > 0 ? rate_text(totals->retired, seconds).text : "",
                 seconds > 0 ? rate_text(totals->cycles, seconds).text : "");
}

static void print_throughput(const night_summary *summary, FILE *out) {
    const night_totals *totals = &summary->totals;
    fputs("<section id=throughput><h2>Designs and throughput</h2><div class=card><table><tr>"
          "<th>Design<th class=number>RTL hash<th class=number>Passed<th class=number>Diverged"
          "<th class=number>Errors<th class=number>Skipped<th class=number>Instructions"
          "<th class=number>Instructions/s<th class=number>Cycles/s\n",
          out);
    FOR_EACH (target_tally, each, summary->night->targets)
        print_target_row(each, out);
    print_markup(out,
                 "</table><p class=dim>Rates are one worker's. All together ran %s cases and %s "
                 "instructions a second. Elements compared:",
                 rate_text(totals->cases, summary->night->seconds).text,
                 rate_text(totals->retired, summary->night->seconds).text);
    FOR_EACH (named_count, space, totals->compared)
        print_markup(out, "%s %s %s", space == totals->compared.items ? "" : ";", space->name,
                     count_text(space->count).text);
    fputs(totals->compared.count ? ".</p></div></section>\n" : " none.</p></div></section>\n", out);
}

static void print_cases(const target_tally *target, FILE *out) {
    if (!target->results.count)
        return;
    print_markup(out,
                 "<details class=card><summary>%s <span class=dim>%s of %s listed</span></summary>",
                 target->label, count_text(target->results.count).text,
                 counted(target->totals.cases, "case").text);
    if (target->timeline.count)
        fputs("<h3>Units at the start of one case</h3>", out);
    page_print_timeline(&target->timeline, NULL, out);
    fputs("<table><tr><th>Case<th>Verdict<th class=number>Instructions\n", out);
    FOR_EACH (listed_case, each, target->results)
        print_markup(
            out,
            "<tr><td class=case>%s<td><span class='badge %s'>%s</span>%s%s<td class=number>%s\n",
            each->name, verdict_words[each->verdict], verdict_words[each->verdict], each->signature,
            each->message, count_text(each->retired).text);
    fputs("</table></details>\n", out);
}

void page_print(const night_summary *summary, FILE *out) {
    print_header(summary, out);
    page_print_buckets(summary, out);
    print_trend(summary, out);
    print_figures(summary, out);
    page_print_coverage(summary, out);
    print_throughput(summary, out);
    fputs("<section id=cases><h2>Cases</h2>\n", out);
    FOR_EACH (target_tally, each, summary->night->targets)
        print_cases(each, out);
    fputs("</section>", out);
    page_end(summary->night->version, out);
}
