// Resets and the programs that start after them.
#include <string.h>

#include "harness/checker/state.h"

void handle_begin(checker *self, slice_state *slice) {
    if (slice->progress.is_running)
        return; // A CHAIN, which the model follows by itself.
    if (slice->has_begun && slice->run + 1 == self->source->run_count) {
        // Any instruction that it now issues is past the program's end.
        slice->progress.is_running = !slice->has_halted;
        return;
    }
    slice->run += slice->has_begun;
    slice->has_begun = slice->progress.is_running = true;
    slice->has_halted = false;
    // On the way to its own window, another slice may already have taken this one into a
    // collective.
    if (slice->run || !self->options.resume_from)
        self->isa->start_run(self->model, slice->number, slice->run);
    if (slice->run)
        inputs_add_run(slice->inputs, slice->executed, slice->run, slice->rob.end);
    slice->head = slice->executed = slice->rob.end;
    execute_every_slice(self);
}

void handle_reset(checker *self, slice_state *slice) {
    if (!slice->progress.is_running || adopt_held_flaw(self, slice))
        return;
    slice->progress.is_running = slice->is_derailed = false;
    slice->open.count = 0;
    for (unsigned number = 0; number < self->isa->unit_count; number++) {
        unit_state *unit = &slice->units[number];
        unit->running.count = 0;
        unit->last_writer = NULL;
        unit->is_blind = false;
    }
    slice->head = slice->executed;
}

void handle_load(checker *self, slice_state *slice, const event *load) {
    unsigned width = self->isa->spaces[load->space].element_bytes;
    for (uint32_t k = 0; k < load->count; k++) {
        event one = *load;
        one.address += k;
        one.count = 1;
        one.data = (const uint8_t *)load->data + (size_t)k * width;
        uint64_t held = 0, value = element_value(one.data, width);
        if (!self->isa->read(self->model, slice->number, one.space, one.address, 1, &held) ||
            held == value)
            continue;
        self->isa->write(self->model, slice->number, one.space, one.address, 1, &value);
        inputs_add_load(slice->inputs, slice->executed, one.space, one.address, value);
        event_queue_push(&slice->loose, self->isa, &one, self->sequence);
    }
}
