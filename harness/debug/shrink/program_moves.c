// Moves that edit the programs as they are written.
#include <string.h>

#include "harness/debug/rewrite/code.h"
#include "harness/debug/shrink/shrinker.h"
#include "sim/bit_field.h"

typedef struct {
    size_t run;
    unsigned slice;
    size_t pc;
} code_place;

static uint32_t *words_at(test_case *source, code_place place) {
    return case_instruction(source, place.run, place.slice, place.pc);
}

// Steps through the programs of all runs and slices, from a zeroed place.
static bool next_program(const test_case *source, code_place *place) {
    place->slice = (place->slice + 1) % source->slice_count;
    place->run += place->slice == 0;
    return place->run < source->run_count;
}

static bool is_collective(test_case *source, code_place place) {
    return isa_form(source->isa, words_at(source, place))->role == ROLE_COLLECTIVE;
}

// The collective of another slice that has as many collectives before it as the one at `place`.
static bool find_counterpart(test_case *source, code_place place, unsigned slice,
                             code_place *found) {
    if (slice == place.slice || !is_collective(source, place))
        return false;
    size_t earlier = 0, length = case_program_length(source, place.run, slice);
    for (code_place at = {place.run, place.slice, 0}; at.pc < place.pc; at.pc++)
        earlier += is_collective(source, at);
    for (*found = (code_place){place.run, slice, 0}; found->pc < length; found->pc++)
        if (is_collective(source, *found) && !earlier--)
            return true;
    return false;
}

static void shorten_loops(test_case *source, code_place first, size_t count) {
    const lockstep_editor *rules = source->isa->editor;
    for (code_place at = {first.run, first.slice, 0}; rules->loop_length && at.pc < first.pc;
         at.pc++) {
        uint32_t *words = words_at(source, at), length = rules->loop_length(words);
        size_t body_end = at.pc + 1 + length;
        if (length && body_end > first.pc)
            rules->set_loop_length(words, length - (uint32_t)smaller(count, body_end - first.pc));
    }
}

// The reset that ends a run keeps its timing, whichever instruction is left in front of it.
static void remove_timing(test_case *source, code_place first, size_t count) {
    size_t index =
        source->runs[first.run].first_word[0] / source->isa->instruction_words + first.pc;
    lockstep_timing last = port_timing_get(&source->timing, index + count - 1);
    if (first.pc && first.pc + count == case_program_length(source, first.run, 0)) {
        lockstep_timing new_last = port_timing_get(&source->timing, index - 1);
        new_last.tail = last.tail;
        new_last.reset_cycles = last.reset_cycles;
        port_timing_set(&source->timing, index - 1, new_last);
    }
    port_timing_remove(&source->timing, index, count);
}

static void remove_code(test_case *source, code_place first, size_t count) {
    shorten_loops(source, first, count);
    case_slice *slice = &source->slices[first.slice];
    size_t word_count = count * source->isa->instruction_words;
    if (!word_count)
        return;
    if (source->timing.profile == TIMING_PINNED)
        remove_timing(source, first, count);
    uint32_t *gap = words_at(source, first);
    slice->word_count -= word_count;
    memmove(gap, gap + word_count, (size_t)(slice->words + slice->word_count - gap) * sizeof *gap);
    for (size_t run = first.run + 1; run < source->run_count; run++)
        source->runs[run].first_word[first.slice] -= word_count;
}

static test_case *without_instructions(const test_case *source, code_place first, size_t count) {
    test_case *copy = case_copy(source);
    code_place other;
    for (code_place at = {first.run, first.slice, first.pc + count}; at.pc-- > first.pc;)
        for (unsigned slice = 0; slice < copy->slice_count; slice++)
            if (find_counterpart(copy, at, slice, &other))
                remove_code(copy, other, 1);
    remove_code(copy, first, count);
    return copy;
}

// Tries ever shorter pieces, from the end back. The final HALT stays.
static void drop_from_program(shrinker *self, code_place program) {
    size_t kept_at_end = !self->best->isa->is_streamed;
    for (size_t size = SIZE_MAX; size > 1;) {
        size_t length = case_program_length(self->best, program.run, program.slice);
        size_t end = length - smaller(length, kept_at_end);
        size = smaller(end, size - size / 2);
        for (; end && !shrinker_must_stop(self); end = program.pc) {
            program.pc = end - smaller(size, end);
            shrinker_try(self, without_instructions(self->best, program, end - program.pc));
        }
    }
}

void shrink_by_dropping_instructions(shrinker *self) {
    code_place program = {0};
    do
        drop_from_program(self, program);
    while (next_program(self->best, &program));
}

void shrink_by_keeping_the_end(shrinker *self) {
    enum { MOST_KEPT = 4 };
    unsigned slice = (unsigned)self->result->divergence->slice;
    code_place start = {self->best->run_count - 1, slice, 0};
    size_t length = case_program_length(self->best, start.run, slice);
    for (size_t kept = 1; kept <= MOST_KEPT && kept < length; kept *= 2)
        if (shrinker_try(self, without_instructions(self->best, start, length - kept)))
            return;
}

void shrink_by_dropping_runs(shrinker *self) {
    for (size_t run = self->best->run_count; run-- && self->best->run_count > 1;) {
        test_case *copy = case_copy(self->best);
        for (unsigned slice = 0; slice < copy->slice_count; slice++)
            remove_code(copy, (code_place){run, slice, 0}, case_program_length(copy, run, slice));
        memmove(copy->runs + run, copy->runs + run + 1,
                (--copy->run_count - run) * sizeof(case_run));
        shrinker_try(self, copy);
    }
}

static bool try_field(shrinker *self, code_place place, unsigned field, uint32_t value) {
    test_case *copy = case_copy(self->best);
    code_place other;
    for (unsigned slice = 0; slice < copy->slice_count; slice++)
        if (find_counterpart(copy, place, slice, &other))
            bit_field_set(words_at(copy, other), field, value);
    bit_field_set(words_at(copy, place), field, value);
    return shrinker_try(self, copy);
}

// Looks upward from the minimum in doubling strides, since small values are the likely ones.
static void lower_field(shrinker *self, code_place place, isa_knob dial) {
    enum { LONGEST_SEARCHED_PROGRAM = 32, MOST_GUESSES = 20 };
    uint32_t value = bit_field_get(words_at(self->best, place), dial.field);
    if (value <= dial.minimum || try_field(self, place, dial.field, dial.minimum) || !dial.step ||
        case_instruction_count(self->best) > LONGEST_SEARCHED_PROGRAM)
        return;
    uint32_t too_few = 0, enough = (value - dial.minimum) / dial.step;
    for (int guesses = 0; enough > too_few + 1 && guesses < MOST_GUESSES; guesses++) {
        uint32_t steps = too_few + (uint32_t)smaller(too_few + 1, (enough - too_few) / 2);
        if (try_field(self, place, dial.field, dial.minimum + steps * dial.step))
            enough = steps;
        else
            too_few = steps;
    }
}

// From the last instruction back, so that each is cut to what the later ones still need.
void shrink_by_lowering_fields(shrinker *self) {
    code_place place = {0};
    do {
        place.pc = case_program_length(self->best, place.run, place.slice);
        while (place.pc-- && !shrinker_must_stop(self)) {
            isa_knob fields[ISA_MAX_KNOBS];
            size_t count = isa_knobs(self->best->isa, words_at(self->best, place), fields);
            for (size_t i = 0; i < count; i++)
                lower_field(self, place, fields[i]);
        }
    } while (next_program(self->best, &place));
}

static bool try_skipping(shrinker *self, code_place place, uint64_t rows, uint64_t columns) {
    test_case *copy = case_copy(self->best);
    if (copy->isa->editor->skip_ahead(words_at(copy, place), (uint32_t)rows, (uint32_t)columns))
        return shrinker_try(self, copy);
    case_destroy(copy);
    return false;
}

// Lowering a count cuts what follows the wrong element; this cuts what comes before it.
void shrink_by_narrowing_tiles(shrinker *self) {
    const rtl_divergence *divergence = self->result->divergence;
    if (!divergence->tile)
        return;
    uint64_t row = divergence->tile->row.value, column = divergence->tile->column.value;
    executed_instruction blamed;
    if (!self->best->isa->editor->skip_ahead || !shrinker_find(self, &divergence->blamed, &blamed))
        return;
    code_place place = {blamed.run, blamed.slice, blamed.instruction.pc};
    if (place.pc < case_program_length(self->best, place.run, place.slice) &&
        !try_skipping(self, place, row, column))
        try_skipping(self, place, row, 0);
}
