#include "harness/debug/black_box.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/debug/black_box/search.h"
#include "harness/debug/rewrite/rewriter.h"
#include "harness/debug/rewrite/stream.h"
#include "harness/result/divergence.h"
#include "harness/result/result.h"
#include "harness/run/preflight.h"
#include "harness/support/json_fields.h"

enum { STEP_LIMIT = 100000000 };

typedef struct {
    const test_case *source;
    const design *built;
    const black_box_options *options;
    checkpoints plan;
    search_outcome found;
} bisection;

bool black_box_suits(const isa *set) {
    return rewriter_for(set)->make_load;
}

static prefix_run run_one(void *context, uint64_t length) {
    static const char *const verdicts[] = {[PREFIX_PASSED] = "pass",
                                           [PREFIX_DIFFERED] = "end in the wrong state",
                                           [PREFIX_NOT_HALTED] = "do not halt",
                                           [PREFIX_UNFIT] = "do not fit the instruction memory",
                                           [PREFIX_ERROR] = "could not be run"};
    const bisection *self = context;
    prefix_run run =
        run_prefix(self->source, self->built, length, length == self->plan.outcome.executed);
    if (self->options->progress)
        fprintf(self->options->progress, "the first %" PRIu64 " instructions %s\n", length,
                verdicts[run.verdict]);
    return run;
}

static void describe_difference(const test_case *source, const state_difference *difference,
                                json_t *divergence) {
    set_number(divergence, "differing", difference->differing);
    divergence_set_location(divergence, source, difference->space, difference->address);
    divergence_set_values(divergence, &source->isa->spaces[difference->space],
                          &difference->expected, &difference->actual);
}

// The slices' steps of a collective come in slice order; the one that went wrong is blamed.
static bool find_blamed(const bisection *self, stream_place *blamed) {
    const prefix_run *failing = &self->found.failing;
    uint64_t position = self->found.passing.length;
    if (!self->found.has_passing || !stream_find_position(self->source, position, blamed))
        return false;
    return blamed->instruction.role != ROLE_COLLECTIVE || failing->verdict != PREFIX_DIFFERED ||
           stream_find_position(self->source, position - blamed->slice + failing->difference.slice,
                                blamed);
}

static json_t *describe_failure(const bisection *self) {
    const prefix_run *failing = &self->found.failing;
    bool has_differed = failing->verdict == PREFIX_DIFFERED;
    const char *kind = has_differed                                  ? "value"
                       : failing->cycles + 1 >= failing->cycle_limit ? "hang"
                                                                     : "protocol";
    json_t *divergence = divergence_create(kind, failing->difference.slice);
    set_text(divergence, "detail",
             has_differed ? "a program that ends with it leaves the wrong state"
                          : failing->why.message);
    if (has_differed)
        describe_difference(self->source, &failing->difference, divergence);
    stream_place blamed;
    bool is_known = find_blamed(self, &blamed);
    if (is_known) {
        set_number(divergence, "slice", blamed.slice);
        divergence_set_instruction(divergence, self->source->isa, blamed.index,
                                   &blamed.instruction);
    }
    divergence_sign(divergence, self->source->isa, is_known ? blamed.instruction.words : NULL);
    return divergence;
}

static json_t *describe_search(const bisection *self) {
    const search_outcome *found = &self->found;
    json_t *search =
        json_pack("{s:s, s:n, s:n, s:b}", "method", "black-box", "passing_prefix", "failing_prefix",
                  "masked", found->has_failure && found->whole.verdict == PREFIX_PASSED);
    if (found->has_passing)
        set_number(search, "passing_prefix", found->passing.length);
    if (found->has_failure)
        set_number(search, "failing_prefix", found->failing.length);
    set_number(search, "clean_prefix", found->clean_length);
    set_number(search, "instructions", self->plan.outcome.executed);
    set_number(search, "runs", found->runs);
    return search;
}

static void describe_coverage(const bisection *self, json_t *result) {
    const isa *set = self->source->isa;
    const prefix_run *last = self->found.has_failure ? &self->found.failing : &self->found.passing;
    json_t *compared = json_object();
    for (unsigned space = 0; space < set->space_count; space++)
        if (last->difference.compared[space])
            set_number(compared, set->spaces[space].name, last->difference.compared[space]);
    json_object_set_new(result, "compared", compared);
    set_number(result, "retired", self->found.passing.length);
    set_number(result, "cycles", last->cycles);
    json_object_set_new(result, "design", design_identity(self->built));
    json_object_set_new(result, "bisect", describe_search(self));
}

// Why the search proves neither a failure nor a pass, or NULL.
static json_t *shortcoming(const bisection *self) {
    const search_outcome *found = &self->found;
    const prefix_run *failing = &found->failing;
    // A hang is believed only if the instructions before it left ample time.
    if (found->has_failure && failing->verdict == PREFIX_NOT_HALTED &&
        failing->cycles + 1 >= failing->cycle_limit &&
        (!found->has_passing || 2 * found->passing.cycles > failing->cycle_limit))
        return json_sprintf("the limit of %" PRIu64 " cycles was reached; see --max-cycles",
                            failing->cycle_limit);
    if (!found->has_failure && self->plan.certain_length < self->plan.outcome.executed)
        return json_sprintf("only the first %" PRIu64 " instructions were checked: the next is a "
                            "wait that may return any of several host values, and a black box does "
                            "not show which",
                            self->plan.certain_length);
    return NULL;
}

static json_t *describe_outcome(const bisection *self) {
    const search_outcome *found = &self->found;
    if (found->has_failure && found->failing.verdict == PREFIX_ERROR)
        return result_from_failure(&found->failing.why);
    json_t *message = shortcoming(self);
    json_t *result = result_for_case(message              ? "incomplete"
                                     : found->has_failure ? "diverged"
                                                          : "pass",
                                     self->source);
    if (message)
        json_object_set_new(result, "message", message);
    else if (found->has_failure)
        json_object_set_new(result, "divergence", describe_failure(self));
    describe_coverage(self, result);
    return result;
}

static json_t *describe_unfit_program(const test_case *source, const model_outcome *outcome) {
    if (outcome->ending != MODEL_STOPPED)
        return preflight_fault(source, outcome);
    json_t *result = result_for_case("incomplete", source);
    json_object_set_new(
        result, "message",
        json_sprintf("the program does not halt within %d instructions", STEP_LIMIT));
    return result;
}

json_t *black_box_bisect(const test_case *source, const design *built,
                         const black_box_options *options) {
    bisection self = {.source = source,
                      .built = built,
                      .options = options,
                      .plan = checkpoints_of(source, STEP_LIMIT)};
    bool halts = self.plan.outcome.ending == MODEL_HALTED;
    if (halts)
        self.found = search_prefixes(&self.plan, options->budget_seconds, run_one, &self);
    json_t *result =
        halts ? describe_outcome(&self) : describe_unfit_program(source, &self.plan.outcome);
    free(self.plan.lengths);
    return result;
}

static void print_boundary(const json_t *search, FILE *out) {
    uint64_t passing = get_number(search, "passing_prefix");
    uint64_t failing = get_number(search, "failing_prefix");
    if (!has_field(search, "passing_prefix"))
        fputs("  The design fails on a program that only halts.\n", out);
    else
        fprintf(out,
                "  The first %" PRIu64 " executed instructions pass, and the first %" PRIu64
                " fail.\n",
                passing, failing);
    if (failing > passing + 1)
        fputs("  No prefix between them fits the instruction memory, so the instruction named is "
              "only the first suspect.\n",
              out);
    if (json_is_true(json_object_get(search, "masked")))
        fputs(
            "  The whole program passes: the failure is overwritten later, or needs this timing.\n",
            out);
}

void black_box_print(const json_t *result, FILE *out) {
    const json_t *search = json_object_get(result, "bisect");
    if (!search)
        return;
    uint64_t clean = get_number(search, "clean_prefix");
    fprintf(out, "\nProven, in %" PRIu64 " runs:\n", get_number(search, "runs"));
    if (result_is(result, "diverged"))
        print_boundary(search, out);
    fprintf(out,
            "  Every TMEM and DRAM value that the first %" PRIu64
            " write was seen, and was right.\n"
            "Not proven:\n",
            clean);
    if (clean < get_number(search, "passing_prefix"))
        fputs("  After those, a wrong value may have been overwritten unseen; a longer --time "
              "looks on.\n",
              out);
    fputs("  Registers, ACT RAM and accumulators are hidden, so an earlier instruction may have\n"
          "  spoiled an operand there. A shorter program also has other timing.\n",
          out);
}
