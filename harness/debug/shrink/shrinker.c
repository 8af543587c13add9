#include "harness/debug/shrink/shrinker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/debug/replay.h"
#include "harness/run/run.h"
#include "harness/support/duration.h"
#include "harness/support/files.h"

// How far past its divergence the original is followed to see whether it halts.
enum { STEPS_PAST_DIVERGENCE = 4000000, LEAST_TRIAL_SECONDS = 60 };

bool shrinker_must_stop(const shrinker *self) {
    unsigned budget = self->options->budget_seconds;
    return self->has_failed || (budget && monotonic_seconds() - self->started >= budget);
}

uint64_t shrinker_instructions(const shrinker *self) {
    return self->measured.weight[WEIGHT_INSTRUCTIONS];
}

bool shrinker_find(const shrinker *self, const named_instruction *named,
                   executed_instruction *found) {
    return named->index.given &&
           model_find_index(self->best, (unsigned)self->result->divergence->slice,
                            named->index.value, found);
}

static run_result *run_trial(shrinker *self, const test_case *candidate) {
    self->trials++;
    return run_case(candidate, &self->built,
                    &(run_options){.trace_path = self->trial_trace,
                                   .output_path = "/dev/null",
                                   .timeout_seconds = self->trial_seconds,
                                   .power_up = self->power_up});
}

static bool fails_alike(const shrinker *self, const run_result *result) {
    return divergence_has_signature(result->divergence, self->signature);
}

// The output always holds the best so far, so an interrupted shrinking loses nothing.
static bool publish_trial(const shrinker *self, const run_result *result) {
    if (!result->trace)
        return fail(self->why, "%s", result->message);
    const char *path = self->options->trace_path;
    trace best;
    if (!trace_read(self->trial_trace, &best, self->why))
        return false;
    best.result->shrunk = true;
    bool is_written = directory_create_for(path, self->why) && trace_write(&best, path, self->why);
    trace_free(&best);
    return is_written;
}

static void adopt(shrinker *self, test_case *candidate, const case_measure *measured,
                  run_result *result) {
    if (self->options->progress && self->best &&
        measured->weight[WEIGHT_INSTRUCTIONS] < shrinker_instructions(self))
        fprintf(self->options->progress,
                "down to %" PRIu64 " instructions after %" PRIu64 " runs\n",
                measured->weight[WEIGHT_INSTRUCTIONS], self->trials);
    case_destroy(self->best);
    result_free(self->result);
    self->best = candidate;
    self->measured = *measured;
    self->result = result;
    self->improvements++;
    self->has_failed = !publish_trial(self, result);
}

// Only a bundled or strict design promises what state that no probe sees holds after a reset.
static unsigned unseen_spaces(const isa *set, const run_result *result) {
    unsigned spaces = 0;
    for (unsigned space = 0; space < set->space_count; space++)
        if (strings_contain(&result->unseen, set->spaces[space].event_name))
            spaces |= 1U << space;
    return spaces;
}

// A user's set may not say which first contents are open. The original then shows which it avoids.
static unsigned spaces_written_before_use(const test_case *original, uint64_t step_limit) {
    const isa *set = original->isa;
    case_measure measured = measure_case(original, step_limit, ~0U);
    unsigned spaces = 0;
    for (unsigned space = 0; space < set->space_count; space++)
        if (space != set->host_space && !measured.unwritten_reads[space])
            spaces |= 1U << space;
    return spaces;
}

static void learn_rules(shrinker *self, const test_case *original, const run_result *result,
                        uint64_t step_limit) {
    const isa *set = original->isa;
    self->open_points = self->built.promised | isa_relies_on(original);
    if (self->open_points == ALL_PROMISED || set->public.relies_on)
        return;
    self->guarded_spaces = unseen_spaces(set, result);
    if (set->reference && !set->base)
        self->guarded_spaces |= spaces_written_before_use(original, step_limit);
}

static void explain_mismatch(const shrinker *self, const run_result *result) {
    if (result->verdict == VERDICT_ERROR)
        fail(self->why, "%s", result->message);
    else
        fail(self->why, "nothing to shrink: on this design the trace's case gives %s, not %s",
             result->divergence ? result->divergence->signature : verdict_words[result->verdict],
             self->signature);
}

bool shrinker_start(shrinker *self, const trace *recorded) {
    const test_case *original = recorded->source;
    bool keeps_seed = self->options->keeps_timing_seed;
    self->power_up = keeps_seed ? NULL : power_up_of(recorded);
    run_result *result = run_trial(self, original);
    if (result->verdict != VERDICT_ERROR && !fails_alike(self, result) && !keeps_seed &&
        (self->power_up = power_up_search(recorded, &self->built))) {
        result_free(result);
        result = run_trial(self, original);
    }
    // A candidate may make the RTL spin where the original does not.
    if (!self->built.options.timeout.given)
        self->trial_seconds =
            LEAST_TRIAL_SECONDS + 10 * (unsigned)(monotonic_seconds() - self->started);
    if (!fails_alike(self, result)) {
        explain_mismatch(self, result);
        result_free(result);
        return false;
    }
    uint64_t step_limit = result->retired + STEPS_PAST_DIVERGENCE;
    learn_rules(self, original, result, step_limit);
    case_measure measured = measure_case(original, step_limit, self->guarded_spaces);
    adopt(self, case_copy(original), &measured, result);
    return true;
}

// A case that goes wrong only after its divergence gives way to any legal one of about its size.
static bool is_worth_a_trial(const shrinker *self, const case_measure *measured) {
    for (unsigned space = 0; space < ISA_MAX_SPACES; space++)
        if (measured->unwritten_reads[space] > self->measured.unwritten_reads[space])
            return false;
    return measured->is_legal && measured->host_races <= self->measured.host_races &&
           !(measured->open_points & ~self->open_points) &&
           (!self->measured.is_legal || measure_is_lighter(measured, &self->measured));
}

static bool is_new(shrinker *self, const case_measure *measured) {
    char *key = format_string("%" PRIx64 " %" PRIu64, measured->fingerprint,
                              self->built.options.timing_seed.value);
    bool is_known = json_object_get(self->tried, key);
    json_object_set_new(self->tried, key, json_true());
    free(key);
    return !is_known;
}

bool shrinker_try(shrinker *self, test_case *candidate) {
    if (candidate && !shrinker_must_stop(self)) {
        case_measure measured = measure_case(
            candidate, shrinker_instructions(self) + candidate->slice_count, self->guarded_spaces);
        run_result *result = is_worth_a_trial(self, &measured) && is_new(self, &measured)
                                 ? run_trial(self, candidate)
                                 : NULL;
        if (result && fails_alike(self, result)) {
            adopt(self, candidate, &measured, result);
            return true;
        }
        result_free(result);
    }
    case_destroy(candidate);
    return false;
}
