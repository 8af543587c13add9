#include "harness/debug/bisect.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/debug/black_box/search.h"
#include "harness/run/run.h"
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
    return set->editor->make_load;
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

// The slices' steps of a collective come in slice order; the one that went wrong is blamed.
static bool find_blamed(const bisection *self, executed_instruction *blamed) {
    const prefix_run *failing = &self->found.failing;
    uint64_t position = self->found.passing.length;
    if (!self->found.has_passing || !model_find_position(self->source, position, blamed))
        return false;
    return blamed->instruction.role != ROLE_COLLECTIVE || failing->verdict != PREFIX_DIFFERED ||
           model_find_position(self->source, position - blamed->slice + failing->difference.slice,
                               blamed);
}

static rtl_divergence *describe_failure(const bisection *self) {
    const isa *set = self->source->isa;
    const prefix_run *failing = &self->found.failing;
    const state_difference *difference = &failing->difference;
    bool has_differed = failing->verdict == PREFIX_DIFFERED;
    rtl_divergence *found =
        divergence_new(has_differed                                  ? DIVERGENCE_VALUE
                       : failing->cycles + 1 >= failing->cycle_limit ? DIVERGENCE_HANG
                                                                     : DIVERGENCE_PROTOCOL,
                       difference->slice);
    found->detail = copy_string(has_differed ? "a program that ends with it leaves the wrong state"
                                             : failing->why.message);
    if (has_differed) {
        found->differing = known_number(difference->differing);
        found->element = name_element(self->source, difference->space, difference->address);
        divergence_compare(found, &set->spaces[difference->space], &difference->expected,
                           &difference->actual);
    }
    executed_instruction blamed;
    bool is_known = find_blamed(self, &blamed);
    if (is_known) {
        found->slice = blamed.slice;
        divergence_blame(found, set, blamed.index, &blamed.instruction);
    }
    divergence_seal(found, set, is_known ? blamed.instruction.words : NULL);
    return found;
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

static void describe_coverage(const bisection *self, run_result *result) {
    const isa *set = self->source->isa;
    const prefix_run *last = self->found.has_failure ? &self->found.failing : &self->found.passing;

    for (unsigned space = 0; space < set->space_count; space++)
        if (last->difference.compared[space])
            counts_add(&result->compared, set->spaces[space].name,
                       last->difference.compared[space]);
    result->retired = self->found.passing.length;
    result->cycles = last->cycles;
    result->design = design_identity(self->built);
    result_attach(result, "bisect", describe_search(self));
}

// Why the search proves neither a failure nor a pass, or NULL.
static char *shortcoming(const bisection *self) {
    const search_outcome *found = &self->found;
    const prefix_run *failing = &found->failing;
    // A hang is believed only if the instructions before it left ample time.
    if (found->has_failure && failing->verdict == PREFIX_NOT_HALTED &&
        failing->cycles + 1 >= failing->cycle_limit &&
        (!found->has_passing || 2 * found->passing.cycles > failing->cycle_limit))
        return format_string("the limit of %" PRIu64 " cycles was reached; see --max-cycles",
                             failing->cycle_limit);
    if (!found->has_failure && self->plan.certain_length < self->plan.outcome.executed)
        return format_string(
            "only the first %" PRIu64 " instructions were checked: the next is a "
            "wait that may return any of several host values, and a black box does "
            "not show which",
            self->plan.certain_length);
    return NULL;
}

static void print_boundary(const search_outcome *found, FILE *out) {
    if (!found->has_passing)
        fputs("  The design fails on a program that only halts.\n", out);
    else
        fprintf(out,
                "  The first %" PRIu64 " executed instructions pass, and the first %" PRIu64
                " fail.\n",
                found->passing.length, found->failing.length);
    if (found->failing.length > found->passing.length + 1)
        fputs("  No prefix between them fits the instruction memory, so the instruction named is "
              "only the first suspect.\n",
              out);
    if (found->whole.verdict == PREFIX_PASSED)
        fputs(
            "  The whole program passes: the failure is overwritten later, or needs this timing.\n",
            out);
}

static void print_proof(const isa *set, const search_outcome *found, bool has_diverged, FILE *out) {
    fprintf(out, "\nProven, in %" PRIu64 " runs:\n", (uint64_t)found->runs);
    if (has_diverged)
        print_boundary(found, out);
    fprintf(out,
            "  Every %s and %s value that the first %" PRIu64 " write was seen, and was right.\n"
            "Not proven:\n",
            set->spaces[set->scratchpad_space].name, set->spaces[set->host_space].name,
            found->clean_length);
    if (found->clean_length < found->passing.length)
        fputs("  After those, a wrong value may have been overwritten unseen; a longer --time "
              "looks on.\n",
              out);
    fputs("  All other state is hidden, so an earlier instruction may have spoiled an operand\n"
          "  there. A shorter program also has other timing.\n",
          out);
}

static run_result *describe_outcome(const bisection *self, FILE *out) {
    const search_outcome *found = &self->found;
    if (found->has_failure && found->failing.verdict == PREFIX_ERROR)
        return result_of_failure(&found->failing.why);
    char *message = shortcoming(self);
    run_result *result = result_new(message              ? VERDICT_INCOMPLETE
                                    : found->has_failure ? VERDICT_DIVERGED
                                                         : VERDICT_PASS,
                                    self->source);
    result->message = message;
    if (result->verdict == VERDICT_DIVERGED)
        result->divergence = describe_failure(self);
    describe_coverage(self, result);
    print_proof(self->source->isa, found, result->divergence, out);
    return result;
}

static run_result *describe_unfit_program(const test_case *source, const model_outcome *outcome) {
    if (outcome->ending != MODEL_STOPPED)
        return preflight_fault(source, outcome);
    run_result *result = result_new(VERDICT_INCOMPLETE, source);
    result_explain(result, "the program does not halt within %d instructions", STEP_LIMIT);
    return result;
}

run_result *black_box_bisect(const test_case *source, const design *built,
                             const black_box_options *options, FILE *out) {
    bisection self = {.source = source,
                      .built = built,
                      .options = options,
                      .plan = checkpoints_of(source, STEP_LIMIT)};
    bool halts = self.plan.outcome.ending == MODEL_HALTED;
    if (halts)
        self.found = search_prefixes(&self.plan, options->budget_seconds, run_one, &self);
    run_result *result =
        halts ? describe_outcome(&self, out) : describe_unfit_program(source, &self.plan.outcome);
    free(self.plan.lengths);
    return result;
}
