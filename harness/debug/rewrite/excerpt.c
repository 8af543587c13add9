#include "harness/debug/rewrite/rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "harness/debug/rewrite/code.h"

// The planned instructions, and those that they cannot do without.
typedef struct {
    uint64_t end; // Past the last position kept.
    bool *is_kept;
} selection;

static bool selection_has(const selection *chosen, uint64_t position) {
    return position < chosen->end && chosen->is_kept[position];
}

typedef struct {
    const test_case *source;
    selection chosen;
    element_map writers; // One more than the position of each element's last writer.
    uint64_t collective_steps;
} closure;

static bool must_be_computed(const isa *set, unsigned space) {
    return set->spaces[space].is_stored && space != set->host_space &&
           space != set->register_space && space != set->scratchpad_space;
}

// The slices complete a collective one after the other, so its steps are neighbours in the stream.
static void keep_whole_collective(closure *self, uint64_t position) {
    unsigned slice_count = self->source->slice_count;
    if (++self->collective_steps % slice_count)
        return;
    bool *steps = &self->chosen.is_kept[position + 1 - slice_count], any = false;
    for (unsigned i = 0; i < slice_count; i++)
        any |= steps[i];
    for (unsigned i = 0; i < slice_count; i++)
        steps[i] = any;
}

static void keep_writers(closure *self, element_range range) {
    for (uint64_t i = 0; i < range.count; i++) {
        uint32_t writer =
            element_map_get(&self->writers, range.slice, range.space, range.address + i);
        if (writer)
            self->chosen.is_kept[writer - 1] = true;
    }
}

static bool close_over(void *context, const model_step *step) {
    closure *self = context;
    const isa *set = self->source->isa;
    if (step->instruction->role == ROLE_COLLECTIVE)
        keep_whole_collective(self, step->position);
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        if (self->chosen.is_kept[step->position] && must_be_computed(set, range.space))
            keep_writers(self, range);
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        if (must_be_computed(set, range.space))
            element_map_fill(&self->writers, range, (uint32_t)step->position + 1);
    return true;
}

static selection selection_for(const test_case *source, excerpt_plan plan) {
    uint64_t end = larger(plan.end, plan.also + 1);
    closure self = {.source = source,
                    .chosen.is_kept = allocate_zeroed(end + source->slice_count, sizeof(bool)),
                    .writers.is_wide = true};
    for (uint64_t position = plan.first; position < plan.end; position++)
        self.chosen.is_kept[position] = true;
    self.chosen.is_kept[plan.also] = true;
    self.chosen.end = model_walk(source, end, close_over, &self).executed;
    element_map_clear(&self.writers);
    return self.chosen;
}

typedef struct {
    byte_buffer code;
    byte_buffer scratchpad;                // What must be loaded first, from word 0.
    uint64_t registers[ISA_MAX_REGISTERS]; // As the excerpt leaves them so far.
    size_t host_writes_seen;
} slice_excerpt;

typedef struct {
    const test_case *source;
    const isa *isa;
    const lockstep_editor *rules;
    bool uses_registers;
    selection chosen;
    machine *trailing;                     // The memories as they were before the present step.
    uint64_t registers[ISA_MAX_REGISTERS]; // Likewise.
    element_map provided;                  // Loaded, or written by an instruction that is kept.
    spare_dram spare;
    slice_excerpt slices[ISA_MAX_SLICES];
    test_case *made;
} excerpt;

static void provide_element(excerpt *self, unsigned slice, unsigned space, uint64_t address) {
    uint32_t value = 0;
    machine_read(self->trailing, slice, space, address, 1, &value);
    if (!value)
        return;
    if (space == self->isa->host_space) {
        sparse_memory_write(self->made->slices[slice].dram, address, &value, 1);
        return;
    }
    byte_buffer *scratchpad = &self->slices[slice].scratchpad;
    while (scratchpad->size <= address * sizeof value)
        buffer_append(scratchpad, &(uint32_t){0}, sizeof value);
    memcpy(scratchpad->bytes + address * sizeof value, &value, sizeof value);
}

static void provide_register(excerpt *self, slice_excerpt *slice, unsigned number) {
    if (!self->uses_registers || number >= ISA_MAX_REGISTERS ||
        slice->registers[number] == self->registers[number])
        return;
    slice->registers[number] = self->registers[number];
    self->rules->make_constant(code_add(&slice->code, self->isa), number,
                               (uint32_t)self->registers[number]);
}

static void provide(excerpt *self, element_range range) {
    bool is_loadable =
        range.space == self->isa->host_space || range.space == self->isa->scratchpad_space;
    for (uint64_t at = range.address; at < range.address + range.count; at++) {
        if (range.space == self->isa->register_space)
            provide_register(self, &self->slices[range.slice], (unsigned)at);
        else if (is_loadable && !element_map_get(&self->provided, range.slice, range.space, at))
            provide_element(self, range.slice, range.space, at);
    }
    element_map_fill(&self->provided, range, 1);
}

static bool read_register(const model_step *step, const isa *set, uint64_t number,
                          uint64_t *registers) {
    return number < ISA_MAX_REGISTERS && machine_read(step->model, step->slice, set->register_space,
                                                      number, 1, &registers[number]);
}

static void keep_step(excerpt *self, const model_step *step) {
    slice_excerpt *slice = &self->slices[step->slice];
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        provide(self, range);
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);) {
        element_map_fill(&self->provided, range, 1);
        for (uint64_t i = 0; range.space == self->isa->register_space && i < range.count; i++)
            read_register(step, self->isa, range.address + i, slice->registers);
    }
    spare_dram_note(&self->spare, step->slice, step->effects);
    uint32_t *words = code_add(&slice->code, self->isa);
    memcpy(words, step->instruction->words, self->isa->instruction_words * sizeof *words);
    if (!self->uses_registers)
        isa_fold_registers(self->isa, words, self->registers);
}

// Host writes go with the wait that needed them. Without it, they are just what DRAM held.
static void follow_host(excerpt *self, const model_step *step, bool is_kept) {
    size_t *seen = &self->slices[step->slice].host_writes_seen;
    for (; *seen < step->host_writes_applied; ++*seen) {
        lockstep_host_write write = self->source->slices[step->slice].host_writes[*seen];
        element_range word = {step->slice, self->isa->host_space, write.address,
                              sizeof write.value};
        if (is_kept) {
            provide(self, word);
            case_add_host_write(self->made, step->slice, write);
        }
        machine_write(self->trailing, word.slice, word.space, word.address, word.count,
                      &write.value);
    }
}

static bool note_registers(void *context, const model_step *step) {
    excerpt *self = context;
    for (uint64_t at = 0; selection_has(&self->chosen, step->position) &&
                          read_register(step, self->isa, at, self->registers);)
        at++;
    return true;
}

static bool follow_step(void *context, const model_step *step) {
    excerpt *self = context;
    const instruction *done = step->instruction;
    bool is_kept = selection_has(&self->chosen, step->position) && done->role != ROLE_HALT &&
                   done->role != ROLE_CHAIN && !self->rules->loop_length(done->words);
    follow_host(self, step, is_kept);
    if (is_kept)
        keep_step(self, step);
    for (size_t i = 0; i < step->effects->write_count; i++) {
        const effects_write *write = &step->effects->writes[i];
        machine_write(self->trailing, step->slice, write->space, write->address, write->count,
                      step->effects->data + write->offset);
    }
    return code_fits(&self->slices[step->slice].code, self->made);
}

// In as few loads as spare DRAM allows.
static bool load_scratchpad(excerpt *self, unsigned slice, byte_buffer *code) {
    const byte_buffer *scratchpad = &self->slices[slice].scratchpad;
    const uint32_t *words = (const uint32_t *)scratchpad->bytes;
    uint32_t end = (uint32_t)(scratchpad->size / sizeof *words), address;
    for (uint32_t first = 0, count; first < end; first += count) {
        count = words[first] ? end - first : 1;
        if (!words[first])
            continue;
        while (!words[first + count - 1] ||
               !spare_dram_claim(&self->spare, slice, count * sizeof *words, &address))
            if (!(count = words[first + count - 1] ? count / 2 : count - 1))
                return false;
        sparse_memory_write(self->made->slices[slice].dram, address, words + first,
                            count * sizeof *words);
        self->rules->make_load(code_add(code, self->isa), address, first, count);
    }
    return true;
}

static bool finish_slice(excerpt *self, unsigned number) {
    slice_excerpt *slice = &self->slices[number];
    byte_buffer code = {0};
    bool has_room = load_scratchpad(self, number, &code);
    if (slice->code.size)
        buffer_append(&code, slice->code.bytes, slice->code.size);
    isa_make_halt(self->isa, code_add(&code, self->isa));
    code_append_to_case(&code, self->made, number);
    has_room &= code_fits(&code, self->made);
    buffer_free(&code);
    buffer_free(&slice->code);
    buffer_free(&slice->scratchpad);
    return has_room;
}

test_case *excerpt_case(const test_case *source, excerpt_plan plan) {
    const isa *set = source->isa;
    if (!set->editor->make_load)
        return NULL;
    excerpt self = {.source = source,
                    .isa = set,
                    .rules = set->editor,
                    .uses_registers = plan.uses_registers,
                    .chosen = selection_for(source, plan),
                    .trailing = machine_create(source),
                    .spare = spare_dram_start(source),
                    .made = case_create(set, &source->config, source->name)};
    model_run(source, NULL,
              &(model_run_options){.length = known_number(self.chosen.end),
                                   .for_hardware = true,
                                   .visitor = {note_registers, follow_step, &self}});
    bool fits = true;
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        fits &= finish_slice(&self, slice);

    machine_destroy(self.trailing);
    free(self.chosen.is_kept);
    element_map_clear(&self.provided);
    spare_dram_free(&self.spare);
    if (fits)
        return self.made;
    case_destroy(self.made);
    return NULL;
}
