#include "harness/debug/shrink.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/debug/rewrite/code.h"
#include "harness/debug/shrink/shrinker.h"
#include "harness/support/duration.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"

enum { SHORT_ENOUGH = 5, GLANCED_SEEDS = 32, SEARCHED_SEEDS = 3, MOST_INSTRUCTIONS_TO_EDIT = 400 };

static void shorten(shrinker *self) {
    for (uint64_t before = UINT64_MAX; shrinker_instructions(self) < before;) {
        before = shrinker_instructions(self);
        shrink_by_isolating(self);
        shrink_by_cutting_the_end(self);
        shrink_by_dropping_runs(self);
        shrink_by_dropping_instructions(self);
    }
}

static void use_timing_seed(shrinker *self, uint64_t seed) {
    self->built.options.timing_seed = (optional_number){true, seed};
}

static uint64_t best_timing_seed(const shrinker *self) {
    return get_number(self->result->design, "timing_seed");
}

static void simplify(shrinker *self) {
    use_timing_seed(self, best_timing_seed(self));
    for (uint64_t before = 0; self->improvements > before && !shrinker_must_stop(self);) {
        before = self->improvements;
        shrink_by_pinning_timing(self);
        shorten(self);
        shrink_by_removing_waits(self);
        shrink_by_clearing_inputs(self);
        shrink_by_narrowing_tiles(self);
        if (case_instruction_count(self->best) <= MOST_INSTRUCTIONS_TO_EDIT)
            shrink_by_lowering_fields(self);
    }
}

static bool is_short(const shrinker *self) {
    return shrinker_instructions(self) < SHORT_ENOUGH + self->best->slice_count;
}

// A bug that needs a stall may show in a short program only under other stalls.
static void try_other_timing(shrinker *self) {
    uint64_t first_seed = best_timing_seed(self);
    for (uint64_t other = 1;
         other <= GLANCED_SEEDS && !is_short(self) && self->best->timing.profile != TIMING_PINNED;
         other++) {
        use_timing_seed(self, (first_seed + other) & INT64_MAX);
        shrink_by_pinning_timing(self);
        shrink_by_keeping_one_instruction(self);
        shrink_by_keeping_the_end(self);
        if (other <= SEARCHED_SEEDS)
            shorten(self);
    }
}

// Version 1 timing comes from the seed alone, so some seed must show the bug with timing that can
// be pinned.
static void find_pinned_timing(shrinker *self) {
    uint64_t first_seed = best_timing_seed(self);
    for (uint64_t other = 0; other <= (self->options->keeps_timing_seed ? 0 : GLANCED_SEEDS);
         other++) {
        use_timing_seed(self, (first_seed + other) & INT64_MAX);
        shrink_by_pinning_timing(self);
    }
}

static void shrink_best(shrinker *self) {
    find_pinned_timing(self);
    simplify(self);
    uint64_t improvements = self->improvements;
    // A design's own testbench takes no timing seed.
    if (!self->options->keeps_timing_seed && !self->built.reads_case_directory)
        try_other_timing(self);
    use_timing_seed(self, best_timing_seed(self));
    if (self->improvements > improvements)
        simplify(self);
    shrink_by_zeroing_operands(self);
}

static void list_timing(lockstep_timing timing, FILE *out) {
    if (timing.gap || timing.has_idle_word || timing.stall_count || timing.tail)
        fputs("  #", out);
    if (timing.gap)
        fprintf(out, " gap=%" PRIu32, timing.gap);
    if (timing.has_idle_word)
        fprintf(out, " idle=0x%08" PRIx32, timing.idle_word);
    for (uint32_t i = 0; i < timing.stall_count; i++)
        fprintf(out, "%s%" PRIu32 "+%" PRIu32, i ? "," : " stall=", timing.stalls[i].after,
                timing.stalls[i].cycles);
    if (timing.tail)
        fprintf(out, " tail=%" PRIu32, timing.tail);
    fputc('\n', out);
}

static void list_program(const test_case *source, size_t run, unsigned slice, FILE *out) {
    if (source->run_count > 1)
        fprintf(out, "# run %zu\n", run);
    if (source->slice_count > 1)
        fprintf(out, "# slice %u\n", slice);
    size_t word_count;
    const uint32_t *words = case_program(source, run, slice, &word_count);
    for (size_t at = 0; at < word_count; at += source->isa->instruction_words) {
        char text[ISA_TEXT_BYTES];
        isa_disassemble(source->isa, words + at, text);
        fputs(text, out);
        list_timing(port_timing_get(&source->timing, (source->runs[run].first_word[0] + at) /
                                                         source->isa->instruction_words),
                    out);
    }
}

static char *program_text(const test_case *source) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        out_of_memory();
    for (size_t run = 0; run < source->run_count; run++)
        for (unsigned slice = 0; slice < source->slice_count; slice++)
            list_program(source, run, slice, out);
    fclose(out);
    return text;
}

static const record_member summary_members[] = {
    MEMBER(shrink_summary, instructions_before, MEMBER_NUMBER),
    MEMBER(shrink_summary, instructions, MEMBER_NUMBER),
    MEMBER(shrink_summary, trials, MEMBER_NUMBER),
    MEMBER(shrink_summary, finished, MEMBER_FLAG),
    MEMBER(shrink_summary, program, MEMBER_TEXT),
    {0}};
const record_layout shrink_summary_layout = LAYOUT(shrink_summary, summary_members);

shrink_summary shrink_summary_of(const run_result *result) {
    shrink_summary summary = {0};
    record_from_json(&shrink_summary_layout, json_object_get(result->others, "shrink"), &summary,
                     &(failure){0});
    return summary;
}

static run_result *shrink_and_describe(shrinker *self) {
    shrink_summary summary = {.instructions_before = shrinker_instructions(self)};
    shrink_best(self);
    if (self->has_failed)
        return NULL;
    summary.instructions = shrinker_instructions(self);
    summary.trials = self->trials;
    summary.finished = !shrinker_must_stop(self);
    summary.program = program_text(self->best);
    run_result *result = result_copy(self->result);
    result_attach(result, "shrink", record_to_json(&shrink_summary_layout, &summary));
    result_set_trace(result, self->options->trace_path);
    free(summary.program);
    return result;
}

run_result *shrink_trace(const trace *recorded, const design *built, const shrink_options *options,
                         failure *why) {
    if (!recorded->result->divergence) {
        fail(why, "nothing to shrink: the trace records no divergence");
        return NULL;
    }
    char *scratch = directory_create_temporary(why);
    if (!scratch)
        return NULL;
    shrinker self = {.built = *built,
                     .options = options,
                     .signature = recorded->result->divergence->signature,
                     .trial_trace = format_string("%s/trial.trace", scratch),
                     .started = monotonic_seconds(),
                     .tried = json_object(),
                     .why = why};
    run_result *result = shrinker_start(&self, recorded) ? shrink_and_describe(&self) : NULL;
    result_free(self.result);
    json_decref(self.tried);
    case_destroy(self.best);
    free(self.trial_trace);
    directory_remove(scratch);
    free(scratch);
    return result;
}
