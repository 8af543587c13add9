#include "harness/debug/shrink.h"

#include <stdlib.h>

#include "harness/debug/rewrite/code.h"
#include "harness/debug/shrink/shrinker.h"
#include "harness/result/result.h"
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
    return get_number(json_object_get(self->result, "design"), "timing_seed");
}

static void simplify(shrinker *self) {
    use_timing_seed(self, best_timing_seed(self));
    for (uint64_t before = 0; self->improvements > before && !shrinker_must_stop(self);) {
        before = self->improvements;
        shorten(self);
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
    for (uint64_t other = 1; other <= GLANCED_SEEDS && !is_short(self); other++) {
        use_timing_seed(self, (first_seed + other) & INT64_MAX);
        shrink_by_keeping_one_instruction(self);
        shrink_by_keeping_the_end(self);
        if (other <= SEARCHED_SEEDS)
            shorten(self);
    }
}

static void shrink_best(shrinker *self) {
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

static void list_program(const test_case *source, size_t run, unsigned slice, FILE *out) {
    if (source->run_count > 1)
        fprintf(out, "# run %zu\n", run);
    if (source->slice_count > 1)
        fprintf(out, "# slice %u\n", slice);
    size_t word_count;
    const uint32_t *words = case_program(source, run, slice, &word_count);
    for (size_t at = 0; at < word_count; at += source->isa->instruction_words) {
        char text[ISA_TEXT_BYTES];
        source->isa->disassemble(words + at, text);
        fprintf(out, "%s\n", text);
    }
}

static json_t *program_text(const test_case *source) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        out_of_memory();
    for (size_t run = 0; run < source->run_count; run++)
        for (unsigned slice = 0; slice < source->slice_count; slice++)
            list_program(source, run, slice, out);
    fclose(out);
    json_t *listing = text_to_json(text);
    free(text);
    return listing;
}

static json_t *shrink_and_describe(shrinker *self) {
    json_t *summary = json_object();
    set_number(summary, "instructions_before", shrinker_instructions(self));
    shrink_best(self);
    set_number(summary, "instructions", shrinker_instructions(self));
    set_number(summary, "trials", self->trials);
    json_object_set_new(summary, "finished", json_boolean(!shrinker_must_stop(self)));
    json_object_set_new(summary, "program", program_text(self->best));
    json_object_set_new(self->result, "shrink", summary);
    set_text(self->result, "trace", self->options->trace_path);
    return self->has_failed ? NULL : json_incref(self->result);
}

json_t *shrink_trace(const trace *recorded, const design *built, const shrink_options *options,
                     failure *why) {
    const char *signature = result_signature(recorded->result);
    if (!signature) {
        fail(why, "nothing to shrink: the trace records no divergence");
        return NULL;
    }
    char *scratch = directory_create_temporary(why);
    if (!scratch)
        return NULL;
    shrinker self = {.built = *built,
                     .options = options,
                     .signature = signature,
                     .trial_trace = format_string("%s/trial.trace", scratch),
                     .started = time(NULL),
                     .tried = json_object(),
                     .why = why};
    json_t *result = shrinker_start(&self, recorded->source) ? shrink_and_describe(&self) : NULL;
    json_decref(self.result);
    json_decref(self.tried);
    case_destroy(self.best);
    free(self.trial_trace);
    directory_remove(scratch);
    free(scratch);
    return result;
}
