// A run's first contents, its begin, and the halt or reset that ends it.
#include <inttypes.h>
#include <string.h>

#include "harness/checker/parts.h"
#include "harness/support/numbers.h"

// False if one of them is wrong already.
static bool drop_unretired(checker *self, checked_slice *slice) {
    if (adopt_held_mismatch(self, slice))
        return false;
    self->account.dropped += slice->rob.end - slice->head;
    slice->model = REFERENCE_FOLLOWING;
    for (size_t i = 0; i < slice->deferring.count; i++)
        expected_clear(&slice->deferring.items[i]->deferred);
    slice->open.count = slice->deferring.count = 0;
    for (unsigned number = 0; number < self->isa->unit_count; number++) {
        unit_state *unit = &slice->units[number];
        unit->running.count = 0;
        unit->last_writer = NULL;
        unit->is_untracked = false;
    }
    slice->head = slice->executed;
    return true;
}

void handle_begin(checker *self, checked_slice *slice, const slice_stream *before) {
    if (before->state == SLICE_RUNNING)
        return; // A chained program, which the model follows by itself.
    if (before->runs_begun && slice->run + 1 == self->source->run_count)
        return; // Any instruction that it now issues is past the program's end.
    if (before->state == SLICE_HALTED && !drop_unretired(self, slice))
        return;
    slice->run += before->runs_begun > 0;
    // On the way to its own window, another slice may already have taken this one into a
    // collective.
    if (slice->run || !self->options.resume_from)
        machine_start_run(self->model, slice->number, slice->run);
    if (slice->run)
        inputs_add_run(slice->inputs, slice->executed, slice->run, slice->rob.end);
    slice->head = slice->executed = slice->rob.end;
    if (slice->run)
        host_acquire_all(self, slice);
    execute_every_slice(self);
}

static bool has_output(const checker *self, const rob_entry *entry) {
    for (size_t i = 0; i < entry->expected.span_count; i++)
        if (!self->isa->spaces[entry->expected.spans[i].space].is_stored)
            return true;
    return false;
}

// A case's run lasts to its halt or, if streamed, until all of it has been offered. A reset that
// gives no count can have cut short no more than the last instruction's output.
static bool is_reset_of_case(const checker *self, const checked_slice *slice, const event *reset,
                             const slice_stream *before) {
    size_t words;
    case_program(self->source, slice->run, slice->number, &words);
    uint64_t offered = before->issued - before->issued_before_run + stream_waiting(before);
    if (!self->isa->is_streamed || offered < words / self->isa->instruction_words)
        return false;
    return reset->count || slice->head == slice->rob.end ||
           (slice->head + 1 == slice->rob.end &&
            has_output(self, rob_at(&slice->rob, slice->head)));
}

void handle_reset(checker *self, checked_slice *slice, const event *reset,
                  const slice_stream *before) {
    if (self->options.is_passive || self->options.resume_from ||
        is_reset_of_case(self, slice, reset, before)) {
        self->account.dropped += stream_waiting(before);
        drop_unretired(self, slice);
        return;
    }
    decide_among_divergences(self);
    decide(self, VERDICT_INCOMPLETE,
           "slice %u was reset before it had finished instruction %" PRIu64, slice->number,
           slice->head);
}

// The RTL has finished all that it issued, while the model is paused for another slice.
static bool only_the_model_is_behind(const checked_slice *slice) {
    return !slice->stream->in_flight && slice->executed < slice->rob.end &&
           slice->model != REFERENCE_STOPPED;
}

void handle_halt(checker *self, checked_slice *slice) {
    if (slice->model == REFERENCE_SKIPPING || only_the_model_is_behind(slice))
        return;
    instruction next;
    bool is_drained = slice->head == slice->rob.end;
    if (is_drained && machine_fetch(self->model, slice->number, &next) == STEP_HALTED) {
        slice->model = REFERENCE_HALTED;
        return;
    }
    look_for_fault(self, slice);
    if (!adopt_held_mismatch(self, slice))
        record_divergence(self, slice, slice->head,
                          (mismatch){.kind = DIVERGENCE_CONTROL,
                                     .space = ISA_NO_SPACE,
                                     .cycle = self->cycle,
                                     .detail = is_drained ? "the RTL halted before issuing it"
                                                          : "the RTL halted before finishing it"});
}

void handle_load(checker *self, checked_slice *slice, const event *load) {
    enum { PIECE_BYTES = 128 };
    size_t width = self->isa->spaces[load->space].element_bytes;
    event piece = *load;
    for (uint32_t first = 0; first < load->count; first += piece.count) {
        piece.address = load->address + first;
        piece.count = (uint32_t)smaller(load->count - first, PIECE_BYTES / width);
        piece.data = (const uint8_t *)load->data + first * width;
        uint8_t held[PIECE_BYTES];
        if (!machine_read(self->model, slice->number, piece.space, piece.address, piece.count,
                          held) ||
            memcmp(held, piece.data, piece.count * width) == 0)
            continue;
        machine_write(self->model, slice->number, piece.space, piece.address, piece.count,
                      piece.data);
        inputs_add_load(slice->inputs, slice->executed, piece.space, piece.address, piece.data,
                        piece.count * width);
        event_queue_push(&slice->other_events, self->isa, &piece, self->sequence);
    }
}
