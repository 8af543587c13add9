// What a worker does: runs one case, or shrinks it.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/coverage/coverage.h"
#include "harness/debug/explain.h"
#include "harness/debug/shrink.h"
#include "harness/nightly/night.h"
#include "harness/nightly/store.h"
#include "harness/run/model_compare.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"

enum { KEPT_OUTPUT_BYTES = 2000, SAMPLED_INSTRUCTIONS = 40, MOST_COMPARED_STEPS = 1000000 };

typedef struct {
    const running_night *running;
    const night_settings *settings;
    case_id id;
    const target *target;
    const case_file *file; // NULL for a seed.
    uint64_t seed;
    trace loaded;
    case_extras extras;
    checker_observer coverage;
} trial;

static trial trial_of(const running_night *running, case_id id) {
    const target *its = &running->work->targets.items[id.target];
    return (trial){running,
                   running->work->settings,
                   id,
                   its,
                   id.position < its->files.count ? &its->files.items[id.position] : NULL,
                   .seed = plan_gen_options(running->work, id).seed};
}

// No part of it comes from a user's names. store_sweep knows this form.
static char *trial_path(const trial *self, const char *ending) {
    char name[96];
    snprintf(name, sizeof name, "target%zu-%s%" PRIu64 ".%s", self->id.target + 1,
             self->file ? "file" : "seed", self->file ? self->id.position + 1 : self->seed, ending);
    return store_trace_path(self->running->directory, name);
}

static design design_for(const trial *self) {
    return plan_timed_design(self->running->work, self->id, &self->loaded,
                             self->target->tuned ? self->target->tuned : self->target->built);
}

static char *read_end_of(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char text[KEPT_OUTPUT_BYTES + 1] = "";
    if (fseek(file, -KEPT_OUTPUT_BYTES, SEEK_END) != 0)
        rewind(file);
    size_t size = fread(text, 1, KEPT_OUTPUT_BYTES, file);
    fclose(file);
    return size ? copy_string(text) : NULL;
}

static void pass_event(void *context, const event *next) {
    const checker_observer *inner = &((trial *)context)->coverage;
    inner->on_event(inner->context, next);
}

static void pass_execute(void *context, const machine *model, unsigned slice,
                         const instruction *next) {
    const checker_observer *inner = &((trial *)context)->coverage;
    inner->on_execute(inner->context, model, slice, next);
}

static void sample_retired(void *context, const timed_instruction *retired) {
    trial *self = context;
    const isa *set = self->loaded.source->isa;
    self->coverage.on_retire(self->coverage.context, retired);
    if (retired->slice == 0 && retired->unit != ISA_NO_UNIT &&
        self->extras.timeline.count < SAMPLED_INSTRUCTIONS)
        *(timeline_entry *)LIST_ADD(&self->extras.timeline) =
            (timeline_entry){name_instruction(set, retired->index, retired->instruction.pc,
                                              retired->instruction.words),
                             0,
                             copy_string(set->unit_names[retired->unit]),
                             known_number(retired->issue_cycle),
                             known_number(retired->start_cycle),
                             known_number(retired->done_cycle),
                             true};
}

static json_t *add_extras(const trial *self, json_t *result) {
    json_object_update_new(result, record_to_json(&extras_layout, &self->extras));
    return result;
}

static void add_sample(void *context, json_t *result) {
    trial *self = context;
    self->coverage.on_result(self->coverage.context, result);
    add_extras(self, result);
}

// One case of each target also notes when its first instructions were in which unit, for the page.
static checker_observer choose_observer(trial *self) {
    if (self->id.position != (self->target->has_seeds ? self->target->files.count : 0))
        return self->coverage;
    return (checker_observer){.on_event = self->coverage.on_event ? pass_event : NULL,
                              .on_execute = self->coverage.on_execute ? pass_execute : NULL,
                              .on_retire = sample_retired,
                              .on_result = add_sample,
                              .context = self};
}

static run_result *run_observed(trial *self, run_options options) {
    const test_case *source = self->loaded.source;
    coverage_collector *collector = coverage_create(source->isa, &source->config);
    design timed = design_for(self);
    self->coverage = coverage_observer(collector);
    options.observer = choose_observer(self);
    options.timeout_seconds =
        (unsigned)number_or(timed.options.timeout, self->settings->timeout_seconds);
    options.memory_limit = self->settings->memory_bytes;
    run_result *result = run_case(source, &timed, &options);
    coverage_destroy(collector);
    return result;
}

static void add_patterns(run_result *result, const isa *set) {
    result->divergence->others = json_pack("{s:o}", "patterns", explain_patterns(set, result));
}

// A run leaves a trace only if it diverges, but one that hung or crashed needs replaying too.
static void keep_unchecked_case(const trial *self, run_result *result, const char *path) {
    trace kept = {.source = self->loaded.source, .result = result, .inputs = json_object()};
    if (trace_write(&kept, path, &(failure){0}))
        result->trace = copy_string(path);
    json_decref(kept.inputs);
}

static run_result *run_loaded(trial *self) {
    char *trace_path = trial_path(self, "trace"), *log = trial_path(self, "log"),
         *lines = trial_path(self, "lines");
    char *plusarg =
        self->settings->line_coverage ? format_string("+lockstep_coverage=%s", lines) : NULL;
    run_result *result = run_observed(
        self,
        (run_options){.trace_path = trace_path, .output_path = log, .extra_plusarg = plusarg});
    if (result->verdict != VERDICT_PASS)
        self->extras.output = read_end_of(log);
    if (result->divergence)
        add_patterns(result, self->loaded.source->isa);
    if (!result->trace &&
        (result->verdict == VERDICT_ERROR || result->verdict == VERDICT_INCOMPLETE))
        keep_unchecked_case(self, result, trace_path);
    if (result->trace) {
        free(result->trace);
        result->trace = copy_string(basename(trace_path));
    }
    if (plusarg) {
        self->extras.lines = line_coverage_read(lines, self->running->work->night->lines);
        line_coverage_drop_files(self->extras.lines, &self->target->built->binding->probes);
        unlink(lines);
    }
    unlink(log);
    free(plusarg);
    free(lines);
    free(log);
    free(trace_path);
    return result;
}

static bool has_every_part(const design *built, const design_options *recorded) {
    unsigned needed = ALL_PROMISED;
    return (recorded->strict || isa_parse_open_points(built->binding->isa, recorded->strict_parts,
                                                      &needed, &(failure){0})) &&
           !(needed & ~built->promised);
}

// A pass of the baseline's trace shows a fix only if tonight's run looked wherever that one did.
// Spaces go by number, since two may share the name that a divergence gives.
static bool shows_fix(const trial *self, const run_result *result) {
    const rtl_divergence *earlier = self->loaded.result->divergence;
    const design *built = self->target->built;
    const isa *set = self->loaded.source->isa;
    design_options recorded = recorded_options(&self->loaded);
    if (result->verdict != VERDICT_PASS || !earlier || !recorded.dut ||
        (earlier->kind == DIVERGENCE_STORAGE && !result->audited))
        return false;
    optional_number space = earlier->element.space_id;
    if (space.given && (space.value >= set->space_count ||
                        strings_contain(&result->unseen, set->spaces[space.value].event_name)))
        return false;
    return has_every_part(built, &recorded) && same_text(recorded.top, built->options.top) &&
           (space.given || recorded.ports_only || !built->options.ports_only);
}

static run_result *why_no_design_ran(const test_case *source) {
    run_result *result = preflight(source);
    if (!result)
        result_explain(result = result_new(VERDICT_UNSUPPORTED, NULL),
                       "this night has no design for %s cases", source->isa->name);
    return result;
}

// Returns the case's result. A comparison that could not be made is an error, and no drift.
static run_result *find_drift(trial *self, run_result *result) {
    run_result *compared = model_compare(self->loaded.source, MOST_COMPARED_STEPS);
    if (compared->verdict == VERDICT_DIVERGED)
        self->extras.drift = copy_string(compared->message);
    bool replaces = compared->verdict == VERDICT_ERROR && result->verdict == VERDICT_PASS;
    result_free(replaces ? result : compared);
    return replaces ? compared : result;
}

json_t *trial_run(const void *night, case_id id) {
    trial self = trial_of(night, id);
    failure why;
    if (!plan_load_case(self.running->work, id, &self.loaded, &why))
        return result_into_json(result_of_failure(&why));
    run_result *result =
        self.target->planned ? run_loaded(&self) : why_no_design_ran(self.loaded.source);
    if (self.settings->against_builtin && self.target->planned)
        result = find_drift(&self, result);
    if (self.file && self.file->rechecks.given && shows_fix(&self, result))
        self.extras.fixes = self.file->rechecks;
    json_t *reply = add_extras(&self, result_into_json(result));
    record_clear(&extras_layout, &self.extras);
    trace_free(&self.loaded);
    return reply;
}

json_t *trial_shrink(const void *night, case_id id) {
    trial self = trial_of(night, id);
    char *path = trial_path(&self, "trace"), *shrunk_path = trial_path(&self, "shrunk.trace");
    failure why;
    run_result *result = NULL;
    if (plan_read_file(self.running->work, self.target,
                       &(case_file){.path = path, .is_trace = true}, &self.loaded, &why)) {
        design timed = design_for(&self);
        shrink_options options = {.trace_path = shrunk_path, .budget_seconds = SHRINK_SECONDS};
        result = shrink_trace(&self.loaded, &timed, &options, &why);
        trace_free(&self.loaded);
    }
    shrink_summary summary = result ? shrink_summary_of(result) : (shrink_summary){0};
    json_t *shrunk = record_to_json(&shrink_summary_layout, &summary);
    free(summary.program);
    set_text(shrunk, result ? "trace" : "message", result ? basename(shrunk_path) : why.message);
    result_free(result);
    free(shrunk_path);
    free(path);
    return shrunk;
}
