#include "harness/nightly/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/coverage/coverage.h"
#include "harness/debug/explain/wrong_elements.h"
#include "harness/debug/shrink.h"
#include "harness/gen/gen.h"
#include "harness/nightly/line_coverage.h"
#include "harness/nightly/sampler.h"
#include "harness/nightly/store.h"
#include "harness/result/result.h"
#include "harness/run/preflight.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"

enum { KEPT_OUTPUT_BYTES = 2000 };

typedef struct {
    const running_night *night;
    case_id id;
    const target *target;
    const json_t *file; // NULL for a seed.
    uint64_t seed;
} trial;

static trial trial_of(const running_night *night, case_id id) {
    const target *its = &night->work->targets[id.target];
    return (trial){night, id, its, json_array_get(its->files, id.position),
                   night->work->seeds.first + id.position - json_array_size(its->files)};
}

// No part of it comes from a user's names. store_sweep knows this form.
static char *trial_path(const trial *self, const char *ending) {
    char name[96];
    snprintf(name, sizeof name, "target%zu-%s%" PRIu64 ".%s", self->id.target + 1,
             self->file ? "file" : "seed", self->file ? self->id.position + 1 : self->seed, ending);
    return store_trace_path(self->night->options.directory, name);
}

static bool load_case(const trial *self, trace *loaded, failure *why) {
    if (self->file)
        return plan_read_file(self->night->work, self->file, loaded, why);
    gen_options options = {.seed = self->seed,
                           .length = self->night->work->length,
                           .portable = !self->target->facts.strict,
                           .holes = self->target->holes};
    *loaded =
        (trace){.source = gen_case(self->target->facts.isa, &self->target->config, &options, why)};
    return loaded->source != NULL;
}

static void inherit(optional_number *number, const json_t *recorded, const char *key) {
    if (!number->given && has_field(recorded, key))
        *number = (optional_number){true, get_number(recorded, key)};
}

// Tonight's design, under a trace's timing, or under the timing that `run --seed` would use.
static design design_for(const trial *self, const trace *loaded) {
    design timed = *self->night->built[self->id.target];
    const json_t *recorded = loaded->result ? loaded->result->design : NULL;
    // A bucket is fixed only if it is gone under the very timing that showed it.
    if (has_field(self->file, "signature"))
        timed.options.timing_seed.given = false;
    inherit(&timed.options.timing_seed, recorded, "timing_seed");
    inherit(&timed.options.hang_cycles, recorded, "hang_cycles");
    inherit(&timed.options.audit_every, recorded, "audit_every");
    if (!self->file && !timed.options.timing_seed.given)
        timed.options.timing_seed = (optional_number){true, self->seed};
    return timed;
}

static void add_output(json_t *result, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char text[KEPT_OUTPUT_BYTES + 1] = "";
    if (fseek(file, -KEPT_OUTPUT_BYTES, SEEK_END) != 0)
        rewind(file);
    if (fread(text, 1, KEPT_OUTPUT_BYTES, file))
        set_text(result, "output", text);
    fclose(file);
}

static json_t *run_observed(const trial *self, const trace *loaded, run_options options) {
    const test_case *source = loaded->source;
    coverage_collector *collector = coverage_create(source->isa, &source->config);
    sampler watching = {.isa = source->isa, .inner = coverage_observer(collector)};
    bool is_sample =
        self->id.position == (self->target->has_seeds ? json_array_size(self->target->files) : 0);
    options.observer = is_sample ? sampler_observer(&watching) : watching.inner;
    options.timeout_seconds = (unsigned)self->night->work->timeout_seconds;
    options.memory_limit = self->night->work->memory_bytes;
    design timed = design_for(self, loaded);
    json_t *result = result_into_json(run_case(source, &timed, &options));
    coverage_destroy(collector);
    return result;
}

static void add_patterns(json_t *result, const isa *set) {
    run_result *typed = result_from_json(result, &(failure){0});
    wrong_elements wrong = wrong_elements_of(set, typed);
    json_object_set_new(json_object_get(result, "divergence"), "patterns", tile_patterns(&wrong));
    free(wrong.items);
    result_free(typed);
}

// A run leaves a trace only if it diverges, but one that hung or crashed needs replaying too.
static void keep_errant_case(const trace *loaded, json_t *result, const char *path) {
    trace errant = {.source = loaded->source,
                    .result = result_from_json(result, &(failure){0}),
                    .inputs = json_object()};
    failure why;
    if (trace_write(&errant, path, &why))
        set_text(result, "trace", path);
    json_decref(errant.inputs);
    result_free(errant.result);
}

static json_t *run_loaded(const trial *self, const trace *loaded) {
    char *trace_path = trial_path(self, "trace"), *log = trial_path(self, "log"),
         *lines = trial_path(self, "lines");
    char *plusarg =
        self->night->work->line_coverage ? format_string("+lockstep_coverage=%s", lines) : NULL;
    json_t *result = run_observed(
        self, loaded,
        (run_options){.trace_path = trace_path, .output_path = log, .extra_plusarg = plusarg});
    if (!result_is(result, "pass"))
        add_output(result, log);
    if (result_is(result, "diverged"))
        add_patterns(result, loaded->source->isa);
    if (result_is(result, "error") || result_is(result, "incomplete"))
        keep_errant_case(loaded, result, trace_path);
    if (has_field(result, "trace"))
        set_text(result, "trace", basename(trace_path));
    if (plusarg) {
        json_t *added = line_coverage_read(lines, json_object_get(self->night->tally, "lines"));
        const json_t *binding = self->night->built[self->id.target]->binding->document;
        line_coverage_drop_files(added, json_object_get(binding, "probes"));
        json_object_set_new(result, "lines", added);
        unlink(lines);
    }
    unlink(log);
    free(plusarg);
    free(lines);
    free(log);
    free(trace_path);
    return result;
}

static bool was_blind_to(const json_t *result, const json_t *space) {
    const json_t *unseen = json_object_get(result, "unseen");
    for (size_t i = 0; i < json_array_size(unseen); i++)
        if (json_equal(json_array_get(unseen, i), space))
            return true;
    return false;
}

static json_t *why_no_design_ran(const test_case *source) {
    run_result *refusal = preflight(source);
    if (refusal)
        return result_into_json(refusal);
    json_t *result = result_create("unsupported");
    json_object_set_new(result, "message",
                        json_sprintf("this night has no design for %s cases", source->isa->name));
    return result;
}

json_t *trial_run(const void *night, case_id id) {
    trial self = trial_of(night, id);
    trace loaded;
    failure why;
    if (!load_case(&self, &loaded, &why))
        return result_from_failure(&why);
    json_t *result =
        self.target->settings ? run_loaded(&self, &loaded) : why_no_design_ran(loaded.source);
    if (has_field(self.file, "signature") && result_is(result, "pass") &&
        !was_blind_to(result, json_object_get(self.file, "space")))
        json_object_set_new(result, "clears", json_copy((json_t *)self.file));
    trace_free(&loaded);
    return result;
}

json_t *trial_shrink(const void *night, case_id id) {
    trial self = trial_of(night, id);
    char *path = trial_path(&self, "trace"), *shrunk_path = trial_path(&self, "shrunk.trace");
    trace recorded;
    failure why;
    json_t *result = NULL;
    if (trace_read(path, &recorded, &why)) {
        design timed = design_for(&self, &recorded);
        shrink_options options = {.trace_path = shrunk_path, .budget_seconds = SHRINK_SECONDS};
        run_result *typed = shrink_trace(&recorded, &timed, &options, &why);
        result = typed ? result_into_json(typed) : NULL;
        trace_free(&recorded);
    }
    json_t *shrunk =
        result ? json_incref(json_object_get(result, "shrink")) : result_from_failure(&why);
    if (result)
        set_text(shrunk, "trace", basename(shrunk_path));
    json_decref(result);
    free(shrunk_path);
    free(path);
    return shrunk;
}
