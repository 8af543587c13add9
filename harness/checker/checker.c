// Takes events in and hands each that keeps the protocol to the part that judges it.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/checker/parts.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static void resume_slice(checker *self, checked_slice *slice) {
    const json_t *recorded = inputs_of_slice(self->options.resume_from, slice->number);
    uint64_t start = get_number(recorded, "window_start");
    if (!start)
        return;
    protocol_resume(&self->protocol, slice->number, start);
    slice->skipper =
        input_player_start(self->source, self->model, slice->number, self->options.resume_from);
    slice->model = REFERENCE_SKIPPING;
    slice->rob.first = slice->rob.end = slice->head = slice->executed = start;
    slice->retired = get_number(recorded, "retired_before");
    for (size_t unit = 0; unit < self->isa->unit_count; unit++) {
        const json_t *index = json_array_get(json_object_get(recorded, "last_on_unit"), unit);
        if (json_is_integer(index) && (uint64_t)json_integer_value(index) < start)
            slice->units[unit].last_index = (uint64_t)json_integer_value(index);
    }
}

checker *checker_create(const test_case *source, const checker_options *options) {
    checker *self = allocate_zeroed(1, sizeof *self);
    self->source = self->protocol.source = source;
    self->isa = source->isa;
    self->options = *options;
    self->protocol.is_passive = options->is_passive;
    self->protocol.is_window = options->resume_from != NULL;
    self->model = machine_create(source);
    self->slice_count = source->slice_count;
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        slice->number = (unsigned)(slice - self->slices);
        slice->stream = &self->protocol.slices[slice->number];
        slice->observed_spaces = ~0u;
        slice->inputs = json_array();
        for (unsigned unit = 0; unit < ISA_MAX_UNITS; unit++)
            slice->units[unit].last_index = NO_INDEX;
        resume_slice(self, slice);
    }
    execute_every_slice(self);
    return self;
}

void checker_destroy(checker *self) {
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        rob_free(&slice->rob);
        free(slice->open.items);
        free(slice->deferring.items);
        for (unsigned unit = 0; unit < ISA_MAX_UNITS; unit++)
            free(slice->units[unit].running.items);
        for (unsigned space = 0; space < ISA_MAX_SPACES; space++)
            locations_free(&slice->unaudited[space]);
        event_queue_free(&slice->backlog);
        event_queue_free(&slice->other_events);
        free(slice->host.items);
        free(slice->corrupt);
        json_decref(slice->inputs);
    }
    protocol_free(&self->protocol);
    machine_destroy(self->model);
    free(self->death);
    free(self->broken_rule);
    free(self->reason);
    free(self);
}

// Stamps the entry on arrival, so that a paused model can see that the RTL has finished a wait.
static void stamp_entry(const checker *self, rob_entry *entry, const event *next) {
    if (next->kind == EVENT_DONE) {
        entry->done_sequence = self->sequence;
        entry->timed.done_cycle = next->cycle;
    } else {
        entry->start_sequence = self->sequence;
        entry->timed.start_cycle = next->cycle;
        entry->timed.unit = next->unit;
    }
}

static void take_in_turn(checker *self, checked_slice *slice, const event *next) {
    if (event_queue_is_empty(&slice->backlog) &&
        handle_unit_event(self, slice, next, self->sequence))
        return;
    event_queue_push(&slice->backlog, self->isa, next, self->sequence);
    slice->queued_since_done = next->kind == EVENT_DONE ? 0 : slice->queued_since_done + 1;
    if (next->kind == EVENT_DONE && next->index == slice->executed)
        execute_issued(self, slice);
    check_runaway(self, slice);
}

static void handle_write(checker *self, checked_slice *slice, const event *write) {
    if (write->space == self->isa->host_space)
        host_note_overwrite(slice, write, self->sequence);
    if (!write->data || !event_queue_is_empty(&slice->backlog) ||
        !match_plain_write(self, slice, write))
        take_in_turn(self, slice, write);
}

static void handle_run_event(checker *self, checked_slice *slice, const event *next,
                             const slice_stream *before) {
    event_queue_push(&slice->other_events, self->isa, next, self->sequence);
    if (next->kind == EVENT_BEGIN) {
        handle_begin(self, slice, before);
    } else if (next->kind == EVENT_ERROR) {
        handle_error(self, slice, next);
    } else if (before->state == SLICE_RUNNING && next->kind == EVENT_RESET) {
        handle_reset(self, slice, next, before);
    } else if (before->state == SLICE_RUNNING) {
        slice->halt_cycle = self->cycle;
        handle_halt(self, slice);
    }
}

static void handle_event(checker *self, checked_slice *slice, const event *next,
                         const slice_stream *before) {
    switch ((event_kind)next->kind) {
    case EVENT_ISSUE:
        rob_push(&slice->rob, next, self->isa->instruction_words, self->sequence);
        execute_issued(self, slice);
        check_overdue(self, slice);
        break;
    case EVENT_START:
    case EVENT_DONE:
        stamp_entry(self, rob_at(&slice->rob, next->index), next);
        take_in_turn(self, slice, next);
        break;
    case EVENT_WRITE:
    case EVENT_MATCHED:
        handle_write(self, slice, next);
        break;
    case EVENT_BEGIN:
    case EVENT_RESET:
    case EVENT_HALT:
    case EVENT_ERROR:
        handle_run_event(self, slice, next, before);
        break;
    case EVENT_HOST:
        if (self->isa->host_space != ISA_NO_SPACE)
            host_note_write(slice, next, self->sequence);
        break;
    case EVENT_LOAD:
        handle_load(self, slice, next);
        break;
    case EVENT_STORED:
        handle_stored(self, slice, next);
        break;
    case EVENT_AUDIT:
        handle_audit(self, slice, next);
        break;
    case EVENT_OBSERVE:
        slice->observed_spaces = (unsigned)next->address;
        slice->settle_cycles = next->count;
        break;
    case EVENT_WILL_AUDIT:
        slice->audited_spaces |= (unsigned)next->address;
        break;
    case EVENT_BEAT:
        slice->units[next->unit].beat_bytes = next->count;
        break;
    default: // The stream's state holds all that the others say.
        break;
    }
}

static void admit(checker *self, checked_slice *slice, const event *next) {
    slice_stream before = *slice->stream;
    const char *rule;
    protocol_outcome outcome = protocol_admit(&self->protocol, next, &rule);
    if (outcome == PROTOCOL_REFUSED)
        decide(self, VERDICT_ERROR, "%s: cycle %" PRIu64 ", slice %u: %s",
               self->options.stream_name ? self->options.stream_name : "the probes' events",
               next->cycle, slice->number, rule);
    else if (is_followed(self, slice) && outcome == PROTOCOL_KEPT)
        handle_event(self, slice, next, &before);
    else if (is_followed(self, slice))
        handle_run_event(self, slice,
                         &(event){.kind = EVENT_ERROR,
                                  .cycle = next->cycle,
                                  .slice = next->slice,
                                  .data = rule,
                                  .count = (uint32_t)strlen(rule)},
                         &before);
}

static void handle_end(checker *self, const event *end) {
    self->has_ended = true;
    self->account.quiet_cycles = self->cycle - self->last_event_cycle;
    if (self->is_decided)
        return;
    if (end->count)
        self->death = format_string("%.*s", (int)end->count, (const char *)end->data);
    else
        check_silence(self, end->cycle, true);
}

// Whether the event shows that the design, or its testbench, is still at work.
static bool breaks_silence(const checked_slice *slice, const event *next) {
    if (next->kind == EVENT_HALT || next->kind == EVENT_STALL)
        return slice->stream->state != SLICE_HALTED;
    return next->kind < LOGGED_EVENT_KINDS && next->kind != EVENT_STORED &&
           !(next->kind == EVENT_OFFER && slice->stream->has_offer);
}

static void let_time_pass(checker *self, const event *next) {
    // A window leaves out the events of older instructions, so its gaps mean nothing.
    if (self->options.resume_from || next->kind == EVENT_AUDIT)
        return;
    bool is_tick = next->kind == EVENT_TICK;
    if (self->cycle - self->last_event_cycle > self->options.hang_cycles)
        check_silence(self, self->cycle - !is_tick, is_tick && !self->options.is_passive);
    if (self->cycle >= self->next_review_cycle)
        decide_if_held_too_long(self);
}

void checker_feed(checker *self, const event *next) {
    if (self->options.observer.on_event && next->kind < LOGGED_EVENT_KINDS)
        self->options.observer.on_event(self->options.observer.context, next);
    if (self->has_ended)
        return;
    self->sequence++;
    if (next->cycle != LOCKSTEP_AT_END)
        self->cycle = larger(self->cycle, next->cycle);
    if (next->kind == EVENT_END) {
        handle_end(self, next);
        return;
    }
    checked_slice *slice = &self->slices[next->slice];
    let_time_pass(self, next);
    if (breaks_silence(slice, next))
        self->last_event_cycle = self->cycle;
    // The protocol asks nothing of a write, and most events are writes.
    if (next->kind != EVENT_WRITE)
        admit(self, slice, next);
    else if (is_followed(self, slice))
        handle_write(self, slice, next);
    if (self->has_divergences)
        decide_if_first(self);
}

bool checker_has_verdict(const checker *self) {
    return self->is_decided;
}

bool checker_all_halted(const checker *self) {
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        if (!has_finished(self, slice))
            return false;
    return true;
}

const slice_stream *checker_stream(const checker *self, unsigned slice) {
    return &self->protocol.slices[slice];
}

uint64_t checker_retired(const checker *self, unsigned slice) {
    return self->slices[slice].retired;
}

bool checker_has_diverged(const checker *self, unsigned slice) {
    return self->slices[slice].has_diverged;
}

const effects *checker_effects(const checker *self, unsigned slice, uint64_t index) {
    const rob_entry *entry = rob_at(&self->slices[slice].rob, index);
    return entry ? &entry->timed.effects : NULL;
}

bool checker_next_written_page(const checker *self, unsigned slice, uint64_t since,
                               uint64_t *address) {
    unsigned space = self->isa->host_space;
    return space != ISA_NO_SPACE &&
           locations_next_page(&self->slices[slice].unaudited[space], since, address);
}
