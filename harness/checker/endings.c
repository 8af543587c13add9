// The ways a run ends other than by a wrong instruction retiring: halts, hangs, errors and deaths.
#include "harness/checker/state.h"
#include "harness/support/numbers.h"

enum {
    // With this many issued behind it, an instruction that has long been silent has hung.
    MOST_IN_FLIGHT = 32768,
    // Far more writes than any instruction makes.
    MOST_QUEUED_WRITES = 1 << 20,
    // How far ahead of the RTL's last issue a fault may explain why it stopped.
    FAULT_LOOKAHEAD = 8
};

static flaw flaw_without_location(const checker *self, flaw_kind kind, const char *detail) {
    return (flaw){.kind = kind, .space = ISA_NO_SPACE, .cycle = self->cycle, .detail = detail};
}

// No more will retire, so the first flaw seen so far becomes the slice's finding.
bool adopt_held_flaw(checker *self, slice_state *slice) {
    slice->is_derailed = true;
    drain_backlog(self, slice);
    for (uint64_t index = slice->head; index < slice->executed && !slice->progress.has_finding;
         index++) {
        rob_entry *entry = rob_at(&slice->rob, index);
        if (!entry->is_done && entry->ledger.wrong)
            note_wrong_writes(entry);
        if (entry->flaw.kind != FLAW_NONE)
            record_finding(self, slice, index, entry->flaw);
    }
    return slice->progress.has_finding;
}

static void decide_among_findings(checker *self) {
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        if (adopt_held_flaw(self, slice) &&
            (self->verdict == OPEN ||
             (self->verdict == DIVERGED &&
              slice->finding.collectives < self->blamed->finding.collectives))) {
            self->verdict = DIVERGED;
            self->blamed = slice;
        }
    }
}

// Hardware that meets an illegal instruction may stop or raise its error flag without issuing it.
static void look_for_fault(checker *self, slice_state *slice) {
    if (slice->is_derailed || slice->is_skipping || slice->executed < slice->rob.end ||
        self->options.resume_from)
        return;
    for (uint64_t index = slice->executed; index < slice->executed + FAULT_LOOKAHEAD; index++) {
        instruction next = {0};
        step_status status = self->isa->fetch(self->model, slice->number, &next);
        const char *lack =
            status == STEP_DONE ? self->isa->unsupported(self->model, slice->number) : NULL;
        if (status == STEP_DONE)
            status = self->isa->step(self->model, slice->number, NULL);
        if (status == STEP_FAULT)
            declare_model_fault(self, slice, index, next.pc);
        else if (lack)
            declare_fault(self, slice, UNSUPPORTED, index, next.pc, lack);
        if (status != STEP_DONE || lack)
            break;
    }
    slice->is_derailed = true;
}

static void declare_timeout(checker *self, slice_state *slice) {
    declare_fault(self, slice, ILLEGAL, slice->executed,
                  rob_at(&slice->rob, slice->executed)->issued_pc,
                  "WAITW timeout: no host write meets its condition in time");
}

static slice_state *oldest_slice(checker *self) {
    slice_state *oldest = NULL;
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++)
        if (!slice->has_halted && !slice->is_halt_waiting && !slice->progress.has_finding &&
            (!oldest || head_collectives(self, slice) < head_collectives(self, oldest)))
            oldest = slice;
    return oldest;
}

// With nothing in flight, the last instruction is the one that never came to an end.
static uint64_t oldest_index(const checker *self, const slice_state *slice) {
    instruction next;
    bool is_past_end = slice->head == slice->rob.end && slice->head &&
                       self->isa->fetch(self->model, slice->number, &next) == STEP_HALTED;
    return slice->head - is_past_end;
}

// A paused model will not resume now. Older instructions' events may be queued behind the pause,
// and until they are handled it is not known which instruction is the oldest unretired.
static void abandon_pauses(checker *self) {
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        slice->is_derailed |= slice->executed < slice->rob.end;
        drain_backlog(self, slice);
    }
}

// The RTL stopped for good. A flaw that was being held is the likelier cause, so it wins.
static void stop_with(checker *self, slice_state *slice, flaw found) {
    uint64_t index = oldest_index(self, slice);
    for (slice_state *each = self->slices; each < slices_end(self); each++)
        look_for_fault(self, each);
    decide_among_findings(self);
    if (self->verdict != OPEN)
        return;
    record_finding(self, slice, index, found);
    self->verdict = DIVERGED;
    self->blamed = slice;
}

void handle_broken_protocol(checker *self, slice_state *slice, const char *rule, size_t length) {
    if (self->verdict != OPEN)
        return;
    host_wait wait;
    bool timed_out = host_wait_is_unsatisfied(self, slice, &wait) && wait.timeout_cycles &&
                     self->cycle - rob_at(&slice->rob, slice->executed)->timed.issue_cycle >=
                         wait.timeout_cycles;
    abandon_pauses(self);
    if (timed_out)
        declare_timeout(self, slice);
    if (self->verdict != OPEN)
        return;
    snprintf(self->reason, sizeof self->reason, "%.*s", (int)smaller(length, sizeof self->reason),
             length ? rule : "");
    stop_with(self, slice,
              flaw_without_location(self, FLAW_PROTOCOL,
                                    length ? self->reason : "the RTL raised its error flag"));
}

static void declare_hang(checker *self, slice_state *slice, uint64_t last_sign,
                         const char *detail) {
    // Unlike a death, a hang has a place in program order: before any flaw held behind it.
    rob_entry *head = slice->head < slice->executed ? rob_at(&slice->rob, slice->head) : NULL;
    flaw hang = flaw_without_location(self, FLAW_HANG, detail);
    // Not the cycle at which we happened to look, which differs between a run and its log.
    hang.cycle = smaller(hang.cycle, last_sign + self->options.hang_cycles);
    if (head && head->ledger.wrong)
        note_wrong_writes(head);
    if (head && head->flaw.kind == FLAW_NONE && head->start_sequence)
        record_finding(self, slice, slice->head, hang);
    stop_with(self, slice, hang);
}

static void declare_incomplete(checker *self, const char *format, unsigned number) {
    self->verdict = INCOMPLETE;
    snprintf(self->reason, sizeof self->reason, format, number);
}

// A design that has been given nothing to do is idle, not hung, until it is given no more.
static bool is_idle(const checker *self, const slice_state *slice) {
    return !slice->progress.is_running || (self->isa->is_streamed && slice->head == slice->rob.end);
}

void check_silence(checker *self, uint64_t cycle, bool is_last_word) {
    uint64_t silence = cycle - smaller(cycle, self->last_event_cycle);
    if (self->verdict != OPEN || silence < self->options.hang_cycles)
        return;
    host_wait wait = {0};
    bool waits_in_vain[ISA_MAX_SLICES] = {false};
    for (slice_state *slice = self->slices; slice < slices_end(self); slice++) {
        bool more_to_come =
            self->options.is_passive ||
            slice->host.count < self->source->slices[slice->number].host_write_count;
        waits_in_vain[slice->number] = host_wait_is_unsatisfied(self, slice, &wait);
        if ((waits_in_vain[slice->number] && more_to_come) ||
            silence < self->options.hang_cycles + wait.poll_cycles)
            return;
    }
    slice_state *slice = oldest_slice(self);
    if (slice && is_idle(self, slice) && (!is_last_word || self->options.is_passive))
        return;
    if (slice && !slice->has_begun && !self->has_findings) {
        declare_incomplete(self, "no probe reported a begin on slice %u", slice->number);
        return;
    }
    abandon_pauses(self);
    slice = oldest_slice(self);
    if (slice && slice->head == slice->executed && waits_in_vain[slice->number])
        declare_timeout(self, slice);
    if (slice && self->verdict == OPEN)
        declare_hang(self, slice, self->last_event_cycle, "the RTL fell silent");
    else if (self->has_findings && self->verdict == OPEN)
        decide_among_findings(self);
}

// Bounds the wait for an instruction that keeps the design busy but will never retire.
void check_overdue(checker *self, slice_state *slice) {
    if (slice->head == slice->executed || self->verdict != OPEN)
        return;
    const rob_entry *head = rob_at(&slice->rob, slice->head);
    if (head->flaw.kind != FLAW_NONE && self->cycle - head->flaw.cycle > self->options.hang_cycles)
        record_finding(self, slice, slice->head, head->flaw);
    if (slice->rob.end - slice->head < MOST_IN_FLIGHT || slice->progress.has_finding ||
        !event_queue_is_empty(&slice->backlog))
        return;
    uint64_t last_sign =
        head->write_count ? head->writes[head->write_count - 1].cycle : head->timed.start_cycle;
    if (self->cycle - last_sign > self->options.hang_cycles &&
        head->timed.instruction.role != ROLE_COLLECTIVE)
        declare_hang(self, slice, last_sign, "it fell silent while younger instructions went on");
}

// While the model is paused, writes are only queued, so a unit that never stops would go unnoticed.
void check_runaway(checker *self, slice_state *slice) {
    if (slice->queued_since_done < MOST_QUEUED_WRITES || self->verdict != OPEN)
        return;
    abandon_pauses(self);
    declare_hang(self, slice, self->cycle - smaller(self->cycle, self->options.hang_cycles),
                 "it never finished, while a unit wrote without end");
}

static bool only_the_model_is_behind(const slice_state *slice) {
    for (uint64_t index = slice->head; index < slice->rob.end; index++)
        if (!rob_at(&slice->rob, index)->done_sequence)
            return false;
    return slice->executed < slice->rob.end && !slice->is_derailed;
}

void handle_halt(checker *self, slice_state *slice) {
    slice->is_halt_waiting = only_the_model_is_behind(slice);
    if (!slice->progress.is_running || slice->is_halt_waiting)
        return;
    instruction next;
    bool is_drained = slice->head == slice->rob.end;
    if (is_drained && self->isa->fetch(self->model, slice->number, &next) == STEP_HALTED) {
        slice->has_halted = true;
        slice->progress.is_running = false;
        return;
    }
    look_for_fault(self, slice);
    if (!adopt_held_flaw(self, slice))
        record_finding(self, slice, slice->head,
                       flaw_without_location(self, FLAW_CONTROL,
                                             is_drained ? "the RTL halted before issuing it"
                                                        : "the RTL halted before finishing it"));
}

// A testbench stops feeding a streamed design whenever it likes.
static bool is_complete(const checker *self) {
    return checker_all_halted(self) || (self->isa->is_streamed && self->options.is_passive);
}

void conclude(checker *self) {
    if (self->verdict == OPEN && self->died) {
        abandon_pauses(self);
        slice_state *slice = oldest_slice(self);
        stop_with(self, slice ? slice : self->slices,
                  flaw_without_location(self, FLAW_PROTOCOL, self->reason));
    }
    if (self->verdict == OPEN)
        decide_among_findings(self);
    if (self->verdict != OPEN)
        return;
    uint64_t retired = 0;
    for (const slice_state *slice = self->slices; slice < slices_end(self); slice++)
        retired += slice->progress.retired;
    const slice_state *unfinished = oldest_slice(self);
    if (!self->has_ended)
        declare_incomplete(self, "the events were cut off before their end", 0);
    else if (!retired)
        declare_incomplete(self, "no instruction retired, so nothing was compared", 0);
    else if (!is_complete(self))
        declare_incomplete(self, "the simulation stopped before slice %u had finished",
                           unfinished ? unfinished->number : 0);
    else
        self->verdict = PASSED;
}
