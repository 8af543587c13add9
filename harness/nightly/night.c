#include "harness/nightly/night.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/coverage/coverage.h"
#include "harness/nightly/provenance.h"
#include "harness/nightly/store.h"
#include "harness/support/files.h"
#include "harness/verilator/build.h"

static bool has_results(const tally *night) {
    FOR_EACH (target_tally, each, night->targets)
        if (each->totals.cases)
            return true;
    return false;
}

static bool check_resumable(const running_night *self, const tally *saved, failure *why) {
    const tally *fresh = self->work->night;
    if (saved->merged)
        return fail(why,
                    "%s: holds merged shards, which cannot be resumed; give -o a new directory",
                    self->directory);
    const char *difference = tally_difference(saved, fresh);
    if (!difference && (saved->shard_count != fresh->shard_count ||
                        !tally_has_shard(saved, fresh->shards.items->value)))
        difference = "the shard";
    return !difference ||
           fail(why,
                "%s: holds a night that differs from this one in %s, so it cannot be resumed; give "
                "-o a new directory, or delete this one",
                self->directory, difference);
}

// `*saved` stays NULL if there is nothing to resume. A night with no results is not worth keeping.
static bool load_saved(const running_night *self, tally **saved, failure *why) {
    if (!store_has_night(self->directory))
        return true;
    if (!(*saved = store_load(self->directory, why)))
        return false;
    if (has_results(*saved))
        return check_resumable(self, *saved, why);
    tally_destroy(*saved);
    *saved = NULL;
    return true;
}

// The design's own identity, and what it is held to.
static char *checked_identity(const design *built, const isa *set) {
    digest sum = {0};
    digest_text(&sum, built->identity);
    digest_bytes(&sum, &built->promised, sizeof built->promised);
    digest_text(&sum, set->content_hash ? set->content_hash : "");
    return copy_string(sum.hex);
}

static void build_target(target *each, target_tally *entry, bool line_coverage) {
    const design_options *options = &each->planned->options;
    failure why;
    each->built = design_prepare(options, each->facts.isa, &each->config,
                                 line_coverage ? BUILD_LINE_COVERAGE : BUILD_PROBED, &why);
    if (!each->built) {
        entry->problem = copy_string(why.message);
        entry->build_failed = why.exit_code == EXIT_NO_BUILD;
        return;
    }
    const string_list *sources = &each->built->binding->sources;
    entry->identity = checked_identity(each->built, each->facts.isa);
    entry->rtl_hash = copy_string(each->built->rtl_hash);
    entry->tool_version = copy_string(each->built->tool_version);
    if (options->rtl_count || (sources->count && !binding_is_bundled(options->dut)))
        entry->revision = git_revision(options->rtl_count ? options->rtl[0] : sources->items[0]);
}

static void prepare_targets(plan *work) {
    tally *night = work->night;
    for (size_t i = 0; i < work->targets.count; i++) {
        target *each = &work->targets.items[i];
        target_tally *entry = &night->targets.items[i];
        uint64_t count = target_case_count(work, each),
                 first = tally_own_position(night, (case_id){i, 0});
        entry->planned = first < count ? (count - first - 1) / night->shard_count + 1 : 0;
        if (each->planned && count)
            coverage_expect(night->hits, &each->config, each->facts.promised);
        if (each->planned && entry->planned)
            build_target(each, entry, night->line_coverage);
    }
}

static bool open_night(running_night *self, failure *why) {
    tally *saved = NULL;
    bool opened = load_saved(self, &saved, why);
    if (opened)
        prepare_targets(self->work);
    // Only now is the design's identity known.
    if (opened && saved && (opened = check_resumable(self, saved, why)))
        tally_resume(self->work->night, saved);
    tally_destroy(saved);
    return opened;
}

static bool work_through(running_night *self, failure *why) {
    tally *night = self->work->night;
    // A report from before would be mistaken for this run's if we were killed.
    store_remove_reports(self->directory);
    store_sweep(self->directory, night);
    tally_name_bins(night);
    char *traces = store_trace_path(self->directory, "");
    pool *workers = pool_create(self->jobs);
    bool healthy = store_save(self->directory, night, why) && directory_create(traces, why) &&
                   dispatch_cases(self, workers, why) && store_save(self->directory, night, why) &&
                   (!self->work->settings->shrink || dispatch_shrinking(self, workers, why));
    night->finished = healthy && !pool_interrupted(workers);
    pool_destroy(workers);
    free(traces);
    if (!healthy || !store_save(self->directory, night, why))
        return false;
    store_sweep(self->directory, night);
    return true;
}

night_summary *night_run(running_night *self, failure *why) {
    int lock = store_claim(self->directory, why);
    if (lock < 0)
        return NULL;
    // A file size limit should fail a write, as a full disk does, and a lost log end nothing.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    night_summary *summary = NULL;
    self->work->night->command = own_command_line();
    if (open_night(self, why)) {
        failure cause;
        if (work_through(self, &cause)) {
            summary = store_report(self->directory, self->work->night, false, &cause);
            self->work->night = NULL;
        }
        if (!summary)
            fail(why, "%s. The night has stopped; the same command resumes it", cause.message);
    }
    close(lock);
    return summary;
}
