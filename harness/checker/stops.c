// The ways the RTL stops short: hangs, errors and the simulator's death.
#include "harness/checker/parts.h"
#include "harness/support/numbers.h"

enum {
    // With this many issued behind it, an instruction that has long been silent has hung.
    MOST_IN_FLIGHT = 32768,
    // Far more writes than any instruction makes.
    MOST_QUEUED_WRITES = 1 << 20
};

static mismatch stop_of_kind(const checker *self, divergence_kind kind, const char *detail) {
    return (mismatch){.kind = kind, .space = ISA_NO_SPACE, .cycle = self->cycle, .detail = detail};
}

static void declare_timeout(checker *self, checked_slice *slice) {
    const rob_entry *wait = rob_at(&slice->rob, slice->executed);
    char rule[ISA_TEXT_BYTES];
    snprintf(rule, sizeof rule, "%s timeout: no host write meets its condition in time",
             isa_mnemonic(self->isa, wait->issued_words));
    declare_fault(self, slice, VERDICT_ILLEGAL, slice->executed, wait->issued_pc, rule);
}

static checked_slice *oldest_slice(checker *self) {
    checked_slice *oldest = NULL;
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        if (slice->stream->state != SLICE_HALTED && slice->model != REFERENCE_HALTED &&
            !slice->has_diverged &&
            (!oldest || head_collectives(self, slice) < head_collectives(self, oldest)))
            oldest = slice;
    return oldest;
}

// With nothing in flight, the last instruction is the one that never came to an end.
static uint64_t oldest_index(const checker *self, const checked_slice *slice) {
    instruction next;
    bool is_past_end = slice->head == slice->rob.end && slice->head &&
                       machine_fetch(self->model, slice->number, &next) == STEP_HALTED;
    return slice->head - is_past_end;
}

// A paused model will not resume now. Older instructions' events may be queued behind the pause,
// and until they are handled it is not known which instruction is the oldest unretired.
static void abandon_pauses(checker *self) {
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        if (slice->executed < slice->rob.end)
            stop_model(slice);
        drain_backlog(self, slice);
    }
}

// The RTL stopped for good. A mismatch that was being held is the likelier cause, so it wins.
static void stop_with(checker *self, checked_slice *slice, mismatch found) {
    uint64_t index = oldest_index(self, slice);
    for (checked_slice *each = self->slices; each < slices_end(self); each++)
        look_for_fault(self, each);
    decide_among_divergences(self);
    if (self->is_decided)
        return;
    record_divergence(self, slice, index, found);
    decide_diverged(self, slice);
}

void handle_error(checker *self, checked_slice *slice, const event *error) {
    if (self->is_decided)
        return;
    host_wait wait;
    bool timed_out = host_wait_is_unsatisfied(self, slice, &wait) && wait.timeout_cycles &&
                     self->cycle - rob_at(&slice->rob, slice->executed)->timed.issue_cycle >=
                         wait.timeout_cycles;
    abandon_pauses(self);
    if (timed_out)
        declare_timeout(self, slice);
    if (self->is_decided)
        return;
    self->broken_rule = error->count
                            ? format_string("%.*s", (int)error->count, (const char *)error->data)
                            : copy_string("error-flag: the RTL raised its error flag");
    stop_with(self, slice, stop_of_kind(self, DIVERGENCE_PROTOCOL, self->broken_rule));
}

void handle_death(checker *self) {
    abandon_pauses(self);
    checked_slice *slice = oldest_slice(self);
    stop_with(self, slice ? slice : self->slices,
              stop_of_kind(self, DIVERGENCE_PROTOCOL, self->death));
}

static void declare_hang(checker *self, checked_slice *slice, uint64_t last_sign,
                         const char *detail) {
    // Unlike a death, a hang has a place in program order: before any mismatch held behind it.
    rob_entry *head = slice->head < slice->executed ? rob_at(&slice->rob, slice->head) : NULL;
    mismatch hang = stop_of_kind(self, DIVERGENCE_HANG, detail);
    // Not the cycle at which we happened to look, which differs between a run and its log.
    hang.cycle = smaller(hang.cycle, last_sign + self->options.hang_cycles);
    if (head && head->expected.wrong)
        note_wrong_writes(head);
    if (head && !head->has_mismatch && head->start_sequence)
        record_divergence(self, slice, slice->head, hang);
    stop_with(self, slice, hang);
}

static bool is_idle(const checker *self, const checked_slice *slice) {
    return slice->stream->state != SLICE_RUNNING ||
           (self->isa->is_streamed && slice->head == slice->rob.end &&
            !stream_waiting(slice->stream));
}

// Where offers are not reported, a design that stays idle while its case has more is refusing it.
static bool may_stay_idle(const checker *self, const checked_slice *slice, bool is_last_word) {
    return !is_last_word || self->options.is_passive || slice->stream->reports_offers;
}

void check_silence(checker *self, uint64_t cycle, bool is_last_word) {
    uint64_t silence = cycle - smaller(cycle, self->last_event_cycle);
    if (self->is_decided || silence < self->options.hang_cycles)
        return;
    host_wait wait = {0};
    bool waits_in_vain[ISA_MAX_SLICES] = {false};
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        bool more_to_come =
            self->options.is_passive ||
            slice->host.count < self->source->slices[slice->number].host_write_count;
        waits_in_vain[slice->number] = host_wait_is_unsatisfied(self, slice, &wait);
        if ((waits_in_vain[slice->number] && more_to_come) ||
            silence < self->options.hang_cycles + wait.poll_cycles)
            return;
    }
    checked_slice *slice = oldest_slice(self);
    if (slice && is_idle(self, slice) && may_stay_idle(self, slice, is_last_word))
        return;
    if (slice && slice->stream->state == SLICE_NOT_BEGUN && !self->has_divergences) {
        decide(self, VERDICT_INCOMPLETE, "no probe reported a begin on slice %u", slice->number);
        return;
    }
    abandon_pauses(self);
    slice = oldest_slice(self);
    if (slice && slice->head == slice->executed && waits_in_vain[slice->number])
        declare_timeout(self, slice);
    if (slice && !self->is_decided)
        declare_hang(self, slice, self->last_event_cycle,
                     slice->head == slice->rob.end && stream_waiting(slice->stream)
                         ? "the RTL never took it"
                         : "the RTL fell silent");
    else if (self->has_divergences && !self->is_decided)
        decide_among_divergences(self);
}

// Bounds the wait for an instruction that keeps the design busy but will never retire.
void check_overdue(checker *self, checked_slice *slice) {
    if (slice->head == slice->executed || self->is_decided)
        return;
    const rob_entry *head = rob_at(&slice->rob, slice->head);
    if (head->has_mismatch && self->cycle - head->mismatch.cycle > self->options.hang_cycles)
        record_divergence(self, slice, slice->head, head->mismatch);
    if (slice->rob.end - slice->head < MOST_IN_FLIGHT || slice->has_diverged ||
        !event_queue_is_empty(&slice->backlog))
        return;
    uint64_t last_sign =
        head->write_count ? head->writes[head->write_count - 1].cycle : head->timed.start_cycle;
    if (self->cycle - last_sign > self->options.hang_cycles &&
        head->timed.instruction.role != ROLE_COLLECTIVE)
        declare_hang(self, slice, last_sign, "it fell silent while younger instructions went on");
}

// While the model is paused, writes are only queued, so a unit that never stops would go unnoticed.
void check_runaway(checker *self, checked_slice *slice) {
    if (slice->queued_since_done < MOST_QUEUED_WRITES || self->is_decided)
        return;
    abandon_pauses(self);
    declare_hang(self, slice, self->cycle - smaller(self->cycle, self->options.hang_cycles),
                 "it never finished, while a unit wrote without end");
}
