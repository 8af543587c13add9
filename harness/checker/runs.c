// Resets and the programs that start after them.
#include <string.h>

#include "harness/checker/state.h"
#include "harness/support/numbers.h"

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
    if (slice->run)
        host_acquire_all(self, slice);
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
    enum { PIECE_BYTES = 128 };
    size_t width = self->isa->spaces[load->space].element_bytes;
    event piece = *load;
    for (uint32_t first = 0; first < load->count; first += piece.count) {
        piece.address = load->address + first;
        piece.count = (uint32_t)smaller(load->count - first, PIECE_BYTES / width);
        piece.data = (const uint8_t *)load->data + first * width;
        uint8_t held[PIECE_BYTES];
        if (!self->isa->read(self->model, slice->number, piece.space, piece.address, piece.count,
                             held) ||
            memcmp(held, piece.data, piece.count * width) == 0)
            continue;
        self->isa->write(self->model, slice->number, piece.space, piece.address, piece.count,
                         piece.data);
        inputs_add_load(slice->inputs, slice->executed, piece.space, piece.address, piece.data,
                        piece.count * width);
        event_queue_push(&slice->loose, self->isa, &piece, self->sequence);
    }
}
