// The summary in a terminal.
#include <stdlib.h>

#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/report.h"

static void print_label(const char *label, FILE *out) {
    fprintf(out, "  %-10s ", label);
}

static void print_line(const char *label, const char *text, FILE *out) {
    print_label(label, out);
    print_plain(out, "%s\n", text);
}

static void print_bucket(const tally *night, const judged_bucket *judged, FILE *out) {
    const bucket *found = judged->bucket;
    const example *first = found->examples.items;
    print_label(bucket_state_name(judged), out);
    print_plain(out, "%s%sx%s, first in %s on %s\n", found->signature, found->signature ? "  " : "",
                count_text(found->count).text, first->name,
                night->targets.items[first->target].label);
    if (judged->waiver || !found->signature) {
        print_line("", judged->waiver ? judged->waiver : first->message, out);
    } else if (first->trace) {
        char *command = best_replay_line(night, first);
        print_line("", command, out);
        free(command);
    }
}

static void print_coverage(const char *label, uint64_t hit, uint64_t all, const char *things,
                           FILE *out) {
    if (!all)
        return;
    print_label(label, out);
    fprintf(out, "%s: %s of %s %s\n", percent_text(hit, all).text, count_text(hit).text,
            count_text(all).text, things);
}

void text_print(const night_summary *summary, FILE *out) {
    const tally *night = summary->night;
    const night_totals *totals = &summary->totals;
    print_plain(out, "%s: %s\n", verdict_heading(summary->verdict), summary->headline);
    for (size_t i = 0; i < summary->problems.count; i++)
        if (!same_text(summary->problems.items[i], summary->headline))
            print_line("problem", summary->problems.items[i], out);
    FOR_EACH (judged_bucket, each, summary->buckets)
        print_bucket(night, each, out);
    FOR_EACH (baseline_bucket, earlier, night->baseline) {
        if (!absent_status(night, earlier))
            continue;
        print_label(absent_status(night, earlier), out);
        print_plain(out, "%s on %s\n", earlier->signature, earlier->design);
    }
    for (size_t i = 0; i < summary->notes.count; i++)
        print_line("note", summary->notes.items[i], out);
    print_label("cases", out);
    fprintf(out, "%s passed, %s diverged, %s errors, %s skipped", count_text(totals->passed).text,
            count_text(totals->diverged).text, count_text(totals->errors).text,
            count_text(totals->skipped).text);
    if (summary->files_left_out + summary->seeds_left_out)
        fprintf(out, ", %s not run",
                count_text(summary->files_left_out + summary->seeds_left_out).text);
    fputc('\n', out);
    print_label("retired", out);
    fprintf(out, "%s instructions", count_text(totals->retired).text);
    if (totals->out_of_order)
        fprintf(out, " (%s out of order)", count_text(totals->out_of_order).text);
    fprintf(out, " in %s\n", duration_text(night->seconds).text);
    print_coverage("coverage", summary->bins_hit, summary->bins, "bins", out);
    print_coverage("RTL lines", summary->lines.hit, summary->lines.lines, "lines", out);
}
