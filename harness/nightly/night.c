#include "harness/nightly/night.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/coverage/coverage.h"
#include "harness/nightly/dispatch.h"
#include "harness/nightly/report/report.h"
#include "harness/nightly/schedule.h"
#include "harness/nightly/store.h"
#include "harness/nightly/tally.h"
#include "harness/result/result.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/verilator/build.h"

static bool has_results(const json_t *tally) {
    for (size_t i = 0; tally_target(tally, i); i++)
        if (get_number(json_object_get(tally_target(tally, i), "totals"), "cases"))
            return true;
    return false;
}

static bool check_resumable(const running_night *night, const json_t *saved, failure *why) {
    if (has_field(saved, "merged"))
        return fail(why,
                    "%s: holds merged shards, which cannot be resumed; give -o a new directory",
                    night->options.directory);
    const char *difference = tally_difference(saved, night->tally);
    if (!difference &&
        !(json_equal(json_object_get(saved, "shards"), json_object_get(night->tally, "shards")) &&
          get_number(saved, "shard_count") == night->options.part.count))
        difference = "the shard";
    return !difference ||
           fail(why,
                "%s: holds a night that differs from this one in %s, so it cannot be resumed; give "
                "-o a new directory, or delete this one",
                night->options.directory, difference);
}

// `*saved` stays NULL if there is nothing to resume. A night with no results is not worth keeping.
static bool load_saved(const running_night *night, json_t **saved, failure *why) {
    if (!store_has_night(night->options.directory))
        return true;
    if (!(*saved = store_load(night->options.directory, why)))
        return false;
    if (has_results(*saved))
        return check_resumable(night, *saved, why);
    json_decref(*saved);
    *saved = NULL;
    return true;
}

static void build_target(running_night *night, size_t index) {
    const target *each = &night->work->targets[index];
    json_t *entry = tally_target(night->tally, index);
    failure why;
    design *built = night->built[index] =
        design_prepare(each->options, each->facts.isa, &each->config,
                       night->work->line_coverage ? BUILD_LINE_COVERAGE : BUILD_PROBED, &why);
    if (built) {
        set_text(entry, "rtl_hash", built->rtl_hash);
        set_text(entry, "tool_version", built->tool_version);
    } else {
        json_object_set_new(entry, "problem", result_from_failure(&why));
    }
}

static void prepare_targets(running_night *night) {
    for (size_t i = 0; i < night->work->target_count; i++) {
        const target *each = &night->work->targets[i];
        uint64_t share = schedule_share(night, i);
        set_number(tally_target(night->tally, i), "planned", share);
        if (!each->settings || !target_case_count(night->work, each))
            continue;
        coverage_expect(json_object_get(night->tally, "coverage"), each->facts.isa, &each->config);
        if (share)
            build_target(night, i);
    }
}

// Goes on with the saved tally, but with what today's builds gave.
static void adopt(running_night *night, json_t *saved) {
    for (size_t i = 0; i < night->work->target_count; i++) {
        json_object_del(tally_target(saved, i), "problem");
        json_object_update_missing(tally_target(saved, i), tally_target(night->tally, i));
    }
    json_decref(night->tally);
    night->tally = json_incref(saved);
}

static bool open_night(running_night *night, failure *why) {
    json_t *saved = NULL;
    bool opened = load_saved(night, &saved, why);
    if (opened)
        prepare_targets(night);
    // Only now is the RTL's hash known.
    if (opened && saved && (opened = check_resumable(night, saved, why)))
        adopt(night, saved);
    json_decref(saved);
    json_object_set(night->tally, "waivers", night->work->waivers);
    json_object_set_new(night->tally, "finished", json_false());
    return opened;
}

// A report from before would be mistaken for this run's if we were killed.
static bool prepare_directory(const running_night *night, failure *why) {
    const char *directory = night->options.directory;
    char *traces = store_trace_path(directory, "");
    store_remove_reports(directory);
    store_sweep(directory, night->tally);
    bool prepared = store_save(directory, night->tally, why) && directory_create(traces, why);
    free(traces);
    return prepared;
}

static bool work_through(running_night *night, failure *why) {
    pool *workers = pool_create(night->options.jobs);
    bool healthy = dispatch_cases(night, workers, why) &&
                   store_save(night->options.directory, night->tally, why) &&
                   (!night->work->shrink || dispatch_shrinking(night, workers, why));
    json_object_set_new(night->tally, "finished",
                        json_boolean(healthy && !pool_interrupted(workers)));
    pool_destroy(workers);
    if (!healthy || !store_save(night->options.directory, night->tally, why))
        return false;
    store_sweep(night->options.directory, night->tally);
    return true;
}

static json_t *run_opened(running_night *night, failure *why) {
    const char *directory = night->options.directory;
    failure cause;
    if (prepare_directory(night, &cause) && work_through(night, &cause)) {
        json_t *summary = summary_create(night->tally, (summary_sources){&directory, 1, false});
        if (store_write_reports(directory, summary, &cause))
            return summary;
        json_decref(summary);
    }
    fail(why, "%s. The night has stopped; the same command resumes it", cause.message);
    return NULL;
}

json_t *night_run(const plan *work, night_options options, failure *why) {
    int lock = store_claim(options.directory, why);
    if (lock < 0)
        return NULL;
    // A file size limit should fail a write, as a full disk does, and a lost log end nothing.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    running_night night = {work, options, allocate_zeroed(work->target_count, sizeof(design *)),
                           tally_create(plan_identity(work), options.part)};
    json_t *summary = open_night(&night, why) ? run_opened(&night, why) : NULL;
    for (size_t i = 0; i < work->target_count; i++)
        if (night.built[i])
            design_destroy(night.built[i]);
    free(night.built);
    json_decref(night.tally);
    close(lock);
    return summary;
}
