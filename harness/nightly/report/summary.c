// Judges a night. It passes only if its account balances: every shard is there and has finished,
// every design was built and compared, every listed case ran, and no bucket lacks a waiver.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/nightly/report/report.h"
#include "harness/nightly/store.h"
#include "harness/nightly/waivers.h"
#include "harness/support/shell_word.h"

enum { MISSING_SHARDS_NAMED = 10 };

char *summary_find_trace(summary_sources sources, const char *name) {
    for (size_t i = 0;; i++) {
        char *path = store_trace_path(sources.directories[i], name);
        if (i + 1 == sources.count || access(path, F_OK) == 0)
            return path;
        free(path);
    }
}

static void locate_trace(char **trace, summary_sources sources) {
    char *name = *trace;
    if (name)
        *trace = summary_find_trace(sources, name);
    free(name);
}

// A simulation of the user's own has no design that we could build again.
char *replay_line(const tally *night, const char *trace) {
    char *word = shell_path(trace);
    char *command = format_string("lockstep replay %s%s", word, night->wrapped ? " --offline" : "");
    free(word);
    return command;
}

char *best_replay_line(const tally *night, const example *first) {
    const char *trace = first->shrunk && first->shrunk->trace ? first->shrunk->trace : first->trace;
    return trace ? replay_line(night, trace) : NULL;
}

static bool is_same_bucket(const bucket *found, const baseline_bucket *earlier) {
    return same_text(found->design, earlier->design) &&
           (same_text(found->signature, earlier->signature) ||
            strings_contain(&found->signatures_v1, earlier->signature));
}

const char *absent_status(const tally *night, const baseline_bucket *earlier) {
    FOR_EACH (bucket, found, night->buckets)
        if (is_same_bucket(found, earlier))
            return NULL;
    return earlier->is_fixed ? "fixed" : "unchecked";
}

bool waiver_is_used(const tally *night, const waiver *each) {
    FOR_EACH (bucket, found, night->buckets)
        if (waiver_touches(each, found))
            return true;
    return false;
}

static judged_bucket judge_bucket(const tally *night, const bucket *found) {
    judged_bucket judged = {.bucket = found, .waiver = waivers_reason(&night->waivers, found)};
    FOR_EACH (baseline_bucket, earlier, night->baseline)
        judged.is_known |= is_same_bucket(found, earlier);
    judged.state = found->verdict == VERDICT_UNSUPPORTED ? BUCKET_SKIPPED
                   : found->verdict != VERDICT_DIVERGED  ? BUCKET_ERROR
                   : judged.waiver                       ? BUCKET_WAIVED
                   : judged.is_known                     ? BUCKET_KNOWN
                                                         : BUCKET_NEW;
    return judged;
}

const char *bucket_state_name(const judged_bucket *judged) {
    static const char *const names[] = {"new", "known", "waived"};
    return judged->state <= BUCKET_WAIVED ? names[judged->state]
                                          : verdict_words[judged->bucket->verdict];
}

static int by_urgency(const void *first, const void *second) {
    const judged_bucket *a = first, *b = second;
    int order = a->state != b->state ? (int)a->state - (int)b->state
                                     : strcmp(a->bucket->design, b->bucket->design);
    return order                  ? order
           : a->bucket->signature ? strcmp(a->bucket->signature, b->bucket->signature)
                                  : strcmp(bucket_state_name(a), bucket_state_name(b));
}

static void judge_buckets(night_summary *summary, summary_sources sources) {
    FOR_EACH (bucket, found, summary->night->buckets) {
        *(judged_bucket *)LIST_ADD(&summary->buckets) = judge_bucket(summary->night, found);
        FOR_EACH (example, each, found->examples) {
            locate_trace(&each->trace, sources);
            if (each->shrunk)
                locate_trace(&each->shrunk->trace, sources);
        }
    }
    if (summary->buckets.count)
        qsort(summary->buckets.items, summary->buckets.count, sizeof(judged_bucket), by_urgency);
}

static void account_for_shards(night_summary *summary) {
    unsigned count = (unsigned)summary->night->shard_count, missing = 0;
    for (unsigned number = 1; number <= count; number++)
        if (!tally_has_shard(summary->night, number) && ++missing <= MISSING_SHARDS_NAMED)
            strings_take(&summary->problems,
                         format_string("shard %u/%u is missing", number, count));
    if (missing > MISSING_SHARDS_NAMED)
        strings_take(&summary->problems, format_string("%u shards are missing in all", missing));
}

// One shard may well have no case of some design; a whole night may not.
static bool design_is_unchecked(const tally *night, const char *design, bool is_whole_night) {
    bool had_cases = is_whole_night;
    FOR_EACH (target_tally, each, night->targets) {
        if (!same_text(each->design, design))
            continue;
        if (!each->isa || each->problem || each->totals.passed || each->totals.diverged)
            return false;
        had_cases |= each->planned > 0;
    }
    return had_cases;
}

static void add_once(string_list *list, char *text) {
    strings_add_once(list, text);
    free(text);
}

// Returns how many of its files did not run.
static uint64_t account_for_target(night_summary *summary, size_t index, bool is_whole_night) {
    const tally *night = summary->night;
    const target_tally *target = &night->targets.items[index];
    uint64_t files_left = 0;
    for (uint64_t position = 0; position < target->files.count; position++)
        files_left += tally_has_shard(night, tally_shard_of(night, (case_id){index, position}));
    FOR_EACH (listed_case, each, target->results)
        files_left -= files_left && each->position < target->files.count;
    totals_add(&summary->totals, &target->totals);
    summary->files_left_out += files_left;
    summary->build_failed |= target->build_failed;
    if (!night->seeds.is_open) {
        summary->planned += target->planned;
        if (target->planned > target->totals.cases + files_left)
            summary->seeds_left_out += target->planned - target->totals.cases - files_left;
    }
    if (target->problem)
        add_once(&summary->problems,
                 format_string("%s was not run: %s", target->label, target->problem));
    else if (design_is_unchecked(night, target->design, is_whole_night))
        add_once(&summary->problems, format_string("nothing was compared on %s", target->design));
    else if (is_whole_night && target->has_seeds && !target->totals.cases)
        add_once(&summary->problems, format_string("no case ran on %s", target->label));
    for (size_t i = 0; i < target->unseen_notable.count; i++)
        add_once(&summary->notes, format_string("%s: the probe cannot see the space %s",
                                                target->label, target->unseen_notable.items[i]));
    return target->problem ? 0 : files_left;
}

static void check_coverage(night_summary *summary, const char *things, uint64_t hit, uint64_t all) {
    double least = summary->night->min_coverage;
    if (!all || 100 * (double)hit < least * (double)all)
        strings_take(&summary->problems,
                     format_string("%s of the %s were hit (%s of %s), and --min-coverage is %g%%",
                                   percent_text(hit, all).text, things, count_text(hit).text,
                                   count_text(all).text, least));
}

static void account_for_coverage(night_summary *summary, bool is_whole_night) {
    const tally *night = summary->night;
    FOR_EACH (bin_group, group, night->bins) {
        summary->bins_hit += group->covered.count;
        summary->bins += group->covered.count + group->holes.count;
    }
    summary->lines = line_report_create(night->lines);
    if (!is_whole_night || night->min_coverage <= 0)
        return;
    if (summary->bins || !night->line_coverage)
        check_coverage(summary, "functional bins", summary->bins_hit, summary->bins);
    if (night->line_coverage)
        check_coverage(summary, "RTL lines", summary->lines.hit, summary->lines.lines);
}

static bool account_for_drift(night_summary *summary) {
    const tally *night = summary->night;
    bool has_drift = false;
    FOR_EACH (target_tally, target, night->targets) {
        if (!target->drift)
            continue;
        strings_take(
            &summary->problems,
            format_string("%s: the reference and the built-in model differ in %s, first in "
                          "%s: %s",
                          target->label, counted(target->drift->count, "case").text,
                          target->drift->name, target->drift->message));
        has_drift = true;
    }
    return has_drift;
}

static run_verdict judge(night_summary *summary, bool is_whole_night) {
    const tally *night = summary->night;
    string_list *problems = &summary->problems;
    bool has_drift = account_for_drift(summary), has_error = night->problems.count;
    strings_add_all(problems, &night->problems);
    if (!night->finished)
        strings_add(problems, "the night has not finished; the same command resumes it");
    if (is_whole_night)
        account_for_shards(summary);
    uint64_t files_left = 0;
    for (size_t i = 0; i < night->targets.count; i++) {
        files_left += account_for_target(summary, i, is_whole_night);
        has_error |= night->targets.items[i].problem != NULL;
    }
    if (night->finished && files_left)
        strings_take(problems, format_string("the time ran out with %s not run; the same command "
                                             "with a longer --time goes on",
                                             counted(files_left, "listed case").text));
    if (!problems->count && !summary->totals.passed && !summary->totals.diverged)
        strings_add(problems, "nothing was compared");
    account_for_coverage(summary, is_whole_night);
    if (night->finished && !has_error && summary->seeds_left_out)
        strings_take(&summary->notes, format_string("the time ran out after %s of %s cases",
                                                    count_text(summary->totals.cases).text,
                                                    count_text(summary->planned).text));
    return has_drift || (summary->buckets.count && summary->buckets.items->state < BUCKET_WAIVED)
               ? VERDICT_DIVERGED
           : has_error || summary->totals.errors ? VERDICT_ERROR
           : problems->count                     ? VERDICT_INCOMPLETE
                                                 : VERDICT_PASS;
}

earlier_night summary_for_trend(const night_summary *summary) {
    const tally *night = summary->night;
    earlier_night row = {.started = night->started,
                         .revision = night->targets.items->revision,
                         .verdict = summary->verdict,
                         .cases = summary->totals.cases,
                         .bins_hit = summary->bins_hit,
                         .bins = summary->bins};
    FOR_EACH (judged_bucket, each, summary->buckets) {
        row.buckets += each->state < BUCKET_WAIVED;
        row.diverged += each->state < BUCKET_WAIVED ? each->bucket->count : 0;
        row.new_buckets += each->state == BUCKET_NEW;
    }
    return row;
}

static char *make_headline(const night_summary *summary) {
    const night_totals *totals = &summary->totals;
    earlier_night failing = summary_for_trend(summary);
    if (failing.buckets)
        return format_string("%s of %s diverged%s, in %s (%s new)",
                             count_text(failing.diverged).text, counted(totals->cases, "case").text,
                             failing.diverged < totals->diverged ? " without a waiver" : "",
                             counted(failing.buckets, "bucket").text,
                             count_text(failing.new_buckets).text);
    if (totals->errors && summary->verdict == VERDICT_ERROR)
        return format_string("%s could not be checked", counted(totals->errors, "case").text);
    if (summary->problems.count)
        return copy_string(summary->problems.items[0]);
    return format_string("%s instructions matched in %s%s%s%s", count_text(totals->retired).text,
                         counted(totals->cases, "case").text, totals->diverged ? "; " : "",
                         totals->diverged ? count_text(totals->diverged).text : "",
                         totals->diverged ? " diverged, all waived" : "");
}

night_summary *summary_create(tally *night, summary_sources sources) {
    night_summary *summary = allocate_zeroed(1, sizeof *summary);
    summary->night = night;
    strings_add_all(&summary->notes, &night->notes);
    judge_buckets(summary, sources);
    summary->verdict = judge(summary, sources.is_whole_night || night->shard_count == 1);
    summary->headline = make_headline(summary);
    FOR_EACH (waiver, each, night->waivers)
        if (!waiver_is_used(night, each))
            strings_take(&summary->notes,
                         format_string("the waiver for %s matched no bucket", each->signature));
    return summary;
}

void summary_destroy(night_summary *summary) {
    if (!summary)
        return;
    tally_destroy(summary->night);
    record_clear(&totals_layout, &summary->totals);
    line_report_free(&summary->lines);
    strings_free(&summary->problems);
    strings_free(&summary->notes);
    free(summary->headline);
    free(summary->buckets.items);
    free(summary);
}

const char *verdict_heading(run_verdict verdict) {
    return verdict == VERDICT_PASS       ? "PASS"
           : verdict == VERDICT_DIVERGED ? "DIVERGED"
           : verdict == VERDICT_ERROR    ? "ERROR"
                                         : "INCOMPLETE";
}

int summary_exit_code(const night_summary *summary) {
    return summary->verdict == VERDICT_PASS       ? EXIT_PASS
           : summary->verdict == VERDICT_DIVERGED ? EXIT_DIVERGED
           : summary->build_failed                ? EXIT_NO_BUILD
                                                  : EXIT_BAD_INPUT;
}
