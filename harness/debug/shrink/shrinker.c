#include "harness/debug/shrink/shrinker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/run/run.h"
#include "harness/support/files.h"

// How far past its divergence the original is followed to see whether it halts.
enum { STEPS_PAST_DIVERGENCE = 4000000 };

bool shrinker_must_stop(const shrinker *self) {
    unsigned budget = self->options->budget_seconds;
    return self->has_failed || (budget && time(NULL) - self->started >= budget);
}

uint64_t shrinker_instructions(const shrinker *self) {
    return self->measured.weight[WEIGHT_INSTRUCTIONS];
}

bool shrinker_find(const shrinker *self, const named_instruction *named, stream_place *found) {
    return named->index.given &&
           stream_find_index(self->best, (unsigned)self->result->divergence->slice,
                             named->index.value, found);
}

static run_result *run_trial(shrinker *self, const test_case *candidate) {
    self->trials++;
    return run_case(candidate, &self->built,
                    &(run_options){.trace_path = self->trial_trace, .output_path = "/dev/null"});
}

static bool fails_alike(const shrinker *self, const run_result *result) {
    return divergence_has_signature(result->divergence, self->signature);
}

// The output always holds the best so far, so an interrupted shrinking loses nothing.
static bool publish_trial(const shrinker *self, const run_result *result) {
    if (!result->trace)
        return fail(self->why, "%s", result->message);
    const char *path = self->options->trace_path;
    byte_buffer contents = {0};
    bool is_written = file_read(self->trial_trace, SIZE_MAX / 2, &contents, self->why) &&
                      directory_create_for(path, self->why) &&
                      file_replace(path, contents.bytes, contents.size, self->why);
    buffer_free(&contents);
    return is_written;
}

static void adopt(shrinker *self, test_case *candidate, const survey *measured,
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
static unsigned unseen_spaces(const shrinker *self, const isa *set, const run_result *result) {
    unsigned spaces = 0;
    for (size_t i = 0; i < result->unseen.count && !self->built.strict; i++)
        for (unsigned space = 0; space < set->space_count; space++)
            if (strcmp(result->unseen.items[i], set->spaces[space].name) == 0)
                spaces |= 1U << space;
    return spaces;
}

static void explain_mismatch(const shrinker *self, const run_result *result) {
    if (result->verdict == VERDICT_ERROR)
        fail(self->why, "%s", result->message);
    else
        fail(self->why, "nothing to shrink: on this design the trace's case gives %s, not %s",
             result->divergence ? result->divergence->signature : verdict_words[result->verdict],
             self->signature);
}

bool shrinker_start(shrinker *self, const test_case *original) {
    run_result *result = run_trial(self, original);
    if (!fails_alike(self, result)) {
        explain_mismatch(self, result);
        result_free(result);
        return false;
    }
    self->unseen_spaces = unseen_spaces(self, original->isa, result);
    survey measured =
        survey_case(original, result->retired + STEPS_PAST_DIVERGENCE, self->unseen_spaces);
    adopt(self, case_copy(original), &measured, result);
    return true;
}

// A case that goes wrong only after its divergence gives way to any legal one of about its size.
static bool is_worth_a_trial(const shrinker *self, const survey *measured) {
    return measured->is_legal && measured->host_races <= self->measured.host_races &&
           measured->assumed_state <= self->measured.assumed_state &&
           (!self->measured.is_legal || survey_is_lighter(measured, &self->measured));
}

static bool is_new(shrinker *self, const survey *measured) {
    char *key = format_string("%" PRIx64 " %" PRIu64, measured->fingerprint,
                              self->built.options.timing_seed.value);
    bool is_known = json_object_get(self->tried, key);
    json_object_set_new(self->tried, key, json_true());
    free(key);
    return !is_known;
}

bool shrinker_try(shrinker *self, test_case *candidate) {
    if (candidate && !shrinker_must_stop(self)) {
        survey measured = survey_case(
            candidate, shrinker_instructions(self) + candidate->slice_count, self->unseen_spaces);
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
