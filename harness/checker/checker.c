// Takes events in and hands each to the part that judges it.
#include <stdlib.h>
#include <string.h>

#include "harness/checker/state.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static void resume_slice(checker *self, slice_state *slice) {
    const json_t *recorded = inputs_of_slice(self->options.resume_from, slice->number);
    uint64_t start = get_number(recorded, "window_start");
    if (!start)
        return;
    slice->skipper =
        input_player_start(self->source, self->model, slice->number, self->options.resume_from);
    slice->is_skipping = slice->has_begun = slice->progress.is_running = true;
    slice->rob.first = slice->rob.end = slice->head = slice->executed = start;
    slice->progress.issued = start;
    slice->progress.retired = get_number(recorded, "retired_before");
    for (size_t unit = 0; unit < self->isa->unit_count; unit++) {
        const json_t *index = json_array_get(json_object_get(recorded, "last_on_unit"), unit);
        if (json_is_integer(index) && (uint64_t)json_integer_value(index) < start)
            slice->units[unit].last_index = (uint64_t)json_integer_value(index);
    }
}

checker *checker_create(const test_case *source, const checker_options *options) {
    checker *self = allocate_zeroed(1, sizeof *self);
    self->source = source;
    self->isa = source->isa;
    self->options = *options;
    self->model = source->isa->create(source);
    self->slice_count = source->slice_count;
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        slice->number = (unsigned)(slice - self->slices);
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
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        rob_free(&slice->rob);
        free(slice->open.items);
        for (unsigned unit = 0; unit < ISA_MAX_UNITS; unit++)
            free(slice->units[unit].running.items);
        event_queue_free(&slice->backlog);
        event_queue_free(&slice->loose);
        free(slice->host.items);
        free(slice->corrupt);
        json_decref(slice->inputs);
    }
    self->isa->destroy(self->model);
    free(self);
}

static void break_protocol(checker *self, slice_state *slice, const event *next, const char *rule) {
    event_queue_push(&slice->loose, self->isa, next, self->sequence);
    handle_broken_protocol(self, slice, rule, strlen(rule));
}

static void handle_issue(checker *self, slice_state *slice, const event *issue) {
    if (!slice->has_begun || (!slice->progress.is_running && !slice->has_halted)) {
        break_protocol(self, slice, issue, "an instruction was issued with no begin before it");
    } else if (issue->index != slice->rob.end) {
        break_protocol(self, slice, issue, "an issue does not carry the next index");
    } else {
        rob_push(&slice->rob, issue, self->isa->instruction_words, self->sequence);
        slice->progress.issued++;
        execute_issued(self, slice);
        check_overdue(self, slice);
    }
}

// Stamps the entry on arrival, so that a paused model can see that the RTL has finished a wait.
static bool stamp_entry(checker *self, slice_state *slice, const event *next) {
    rob_entry *entry = rob_at(&slice->rob, next->index);
    if (!entry || entry->done_sequence || next->index < slice->head) {
        break_protocol(self, slice, next, "a start or done names no instruction in flight");
        return false;
    }
    if (next->kind == EVENT_DONE) {
        entry->done_sequence = self->sequence;
        entry->timed.done_cycle = next->cycle;
    } else if (entry->start_sequence) {
        break_protocol(self, slice, next, "an instruction started twice");
        return false;
    } else {
        entry->start_sequence = self->sequence;
        entry->timed.start_cycle = next->cycle;
        entry->timed.unit = next->unit;
    }
    return true;
}

static void take_in_turn(checker *self, slice_state *slice, const event *next) {
    if (event_queue_is_empty(&slice->backlog) &&
        handle_unit_event(self, slice, next, self->sequence))
        return;
    event_queue_push(&slice->backlog, self->isa, next, self->sequence);
    slice->queued_since_done = next->kind == EVENT_DONE ? 0 : slice->queued_since_done + 1;
    if (next->kind == EVENT_DONE && next->index == slice->executed)
        execute_issued(self, slice);
    check_runaway(self, slice);
}

static void handle_loose_event(checker *self, slice_state *slice, const event *next) {
    event_queue_push(&slice->loose, self->isa, next, self->sequence);
    switch (next->kind) {
    case EVENT_BEGIN:
        handle_begin(self, slice);
        break;
    case EVENT_RESET:
        handle_reset(self, slice);
        break;
    case EVENT_HALT:
        handle_halt(self, slice);
        break;
    default:
        handle_broken_protocol(self, slice, next->data, next->count);
    }
}

static void handle_event(checker *self, slice_state *slice, const event *next) {
    switch (next->kind) {
    case EVENT_ISSUE:
        handle_issue(self, slice, next);
        break;
    case EVENT_START:
    case EVENT_DONE:
        if (stamp_entry(self, slice, next))
            take_in_turn(self, slice, next);
        break;
    case EVENT_WRITE:
    case EVENT_MATCHED:
        if (next->space == self->isa->host_space)
            host_note_overwrite(slice, next, self->sequence);
        if (!next->data || !event_queue_is_empty(&slice->backlog) ||
            !take_plain_write(self, slice, next))
            take_in_turn(self, slice, next);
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
    case EVENT_OBSERVE:
        slice->observed_spaces = (unsigned)next->address;
        slice->settle_cycles = next->count;
        break;
    case EVENT_STALL:
        break;
    default:
        handle_loose_event(self, slice, next);
    }
}

static void handle_end(checker *self, const event *end) {
    self->has_ended = true;
    if (self->verdict != OPEN)
        return;
    self->died = end->count > 0;
    if (self->died)
        snprintf(self->reason, sizeof self->reason, "%.*s",
                 (int)smaller(end->count, sizeof self->reason), (const char *)end->data);
    else
        check_silence(self, end->cycle, true);
}

void checker_feed(checker *self, const event *next) {
    if (self->options.observer.on_event)
        self->options.observer.on_event(self->options.observer.context, next);
    if (self->has_ended)
        return;
    self->sequence++;
    self->cycle = larger(self->cycle, next->cycle);
    if (next->kind == EVENT_END) {
        handle_end(self, next);
        return;
    }
    // A window leaves out the events of older instructions, so its gaps mean nothing.
    if (self->cycle - self->last_event_cycle > self->options.hang_cycles &&
        !self->options.resume_from)
        check_silence(self, self->cycle - 1, false);
    if (next->kind != EVENT_STORED)
        self->last_event_cycle = self->cycle;

    slice_state *slice = &self->slices[next->slice];
    if (is_followed(self, slice))
        handle_event(self, slice, next);
    if (self->has_findings)
        decide_if_first(self);
}

void checker_tick(checker *self, uint64_t cycle) {
    self->cycle = larger(self->cycle, cycle);
    if (self->cycle - self->last_event_cycle > self->options.hang_cycles)
        check_silence(self, self->cycle, !self->options.is_passive);
}

const slice_progress *checker_progress(const checker *self, unsigned slice) {
    return &self->slices[slice].progress;
}

uint64_t checker_unfinished(const checker *self, unsigned slice) {
    return self->slices[slice].rob.end - self->slices[slice].head;
}

const effects *checker_effects(const checker *self, unsigned slice, uint64_t index) {
    const rob_entry *entry = rob_at(&self->slices[slice].rob, index);
    return entry ? &entry->timed.effects : NULL;
}

bool checker_has_verdict(const checker *self) {
    return self->verdict != OPEN;
}

bool checker_all_halted(const checker *self) {
    for (const slice_state *slice = self->slices; slice < slices_end(self); slice++)
        if (!slice->has_halted || slice->run + 1 < self->source->run_count)
            return false;
    return true;
}
