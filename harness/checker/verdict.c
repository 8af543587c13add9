// Gives the verdict: the first divergence in program order, or a pass if the account balances.
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "harness/checker/parts.h"
#include "harness/support/numbers.h"

// A mismatch waits this many times the hang limit for an earlier one, which may never come.
enum { PATIENCE = 10 };

void decide(checker *self, run_verdict verdict, const char *format, ...) {
    if (self->is_decided)
        return;
    self->is_decided = true;
    self->verdict = verdict;
    free(self->reason);
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&self->reason, format, arguments) < 0)
        out_of_memory();
    va_end(arguments);
}

void decide_diverged(checker *self, checked_slice *blamed) {
    if (self->is_decided)
        return;
    self->is_decided = true;
    self->verdict = VERDICT_DIVERGED;
    self->blamed = blamed;
}

void decide_if_first(checker *self) {
    if (self->is_decided)
        return;
    checked_slice *first = NULL;
    uint64_t fewest = UINT64_MAX;
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        if (!slice->has_diverged && slice->model == REFERENCE_HALTED)
            continue;
        uint64_t collectives =
            slice->has_diverged ? slice->divergence.collectives : head_collectives(self, slice);
        if (collectives < fewest) {
            fewest = collectives;
            first = slice;
        }
    }
    if (first && first->has_diverged)
        decide_diverged(self, first);
}

void decide_among_divergences(checker *self) {
    checked_slice *first = NULL;
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        if (adopt_held_mismatch(self, slice) &&
            (!first || slice->divergence.collectives < first->divergence.collectives))
            first = slice;
    if (first)
        decide_diverged(self, first);
}

void decide_if_held_too_long(checker *self) {
    uint64_t hang_cycles = self->options.hang_cycles;
    self->next_review_cycle = self->cycle + smaller(hang_cycles, NEVER - self->cycle);
    for (checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        const mismatch *held = slice->has_diverged ? &slice->divergence.what : held_mismatch(slice);
        if (!self->is_decided && held && (self->cycle - held->cycle) / PATIENCE > hang_cycles)
            decide_among_divergences(self);
    }
}

static void account_for_instructions(checker *self, const checked_slice *slice) {
    // A testbench stops feeding a streamed design whenever it likes.
    bool needs_halt = !self->isa->is_streamed || !self->options.is_passive;
    uint64_t in_flight = slice->rob.end - slice->head, waiting = stream_waiting(slice->stream);
    if (needs_halt && !has_finished(self, slice))
        decide(self, VERDICT_INCOMPLETE, "the simulation stopped before slice %u had finished",
               slice->number);
    else if (slice->stream->has_backpressure && !needs_halt)
        self->account.excused += in_flight + waiting;
    else if (in_flight)
        decide(self, VERDICT_INCOMPLETE,
               "the simulation stopped with instruction %" PRIu64 " unfinished since cycle %" PRIu64
               ", though the testbench was not holding it up",
               slice->head, rob_at(&slice->rob, slice->head)->timed.issue_cycle);
    else if (waiting)
        decide(self, VERDICT_INCOMPLETE,
               "the simulation stopped before the design took instruction %" PRIu64
               ", which it had been %s",
               slice->head, slice->stream->queued ? "sent" : "offered");
    else if (slice->deferring.count)
        decide(self, VERDICT_INCOMPLETE,
               "no instruction vouched for the writes that instruction %" PRIu64 " deferred",
               slice->deferring.items[0]->timed.index);
}

static void account_for_audit(checker *self, const checked_slice *slice) {
    // The arrays can be read only at rest, and say nothing of what came before a reset.
    bool is_at_rest = slice->model == REFERENCE_HALTED ||
                      (slice->stream->state == SLICE_RUNNING && slice->head == slice->rob.end &&
                       stream_has_issued_in_run(slice->stream));
    uint64_t address;
    for (unsigned space = 0; is_at_rest && space < self->isa->space_count; space++)
        if (slice->audited_spaces >> space & 1 &&
            locations_first(&slice->unaudited[space], &address))
            decide(self, VERDICT_INCOMPLETE,
                   "the final audit of slice %u left out %s address %" PRIu64
                   ", which the program wrote",
                   slice->number, self->isa->spaces[space].event_name, address);
}

// The only way to a pass.
static void balance_account(checker *self) {
    const run_account *account = &self->account;
    uint64_t compared = 0;
    bool needs_values = !self->source->shows_divergence;
    for (unsigned space = 0; space < self->isa->space_count; space++)
        compared += account->compared[space];
    if (!self->has_ended)
        decide(self, VERDICT_INCOMPLETE, "the events were cut off before their end");
    if (!account->retired)
        decide(self, VERDICT_INCOMPLETE, "no instruction retired, so nothing was compared");
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        account_for_instructions(self, slice);
        account_for_audit(self, slice);
        needs_values |= self->source->divergent_spaces & ~slice->observed_spaces;
    }
    if (!compared && needs_values)
        decide(self, VERDICT_INCOMPLETE,
               "no value was compared: the program wrote nothing that the probes see");
    if (account->quiet_cycles < self->options.quiet_cycles)
        decide(self, VERDICT_INCOMPLETE,
               "the design was watched for %" PRIu64 " cycles after it finished, not %" PRIu64,
               account->quiet_cycles, self->options.quiet_cycles);
    if (!self->is_decided)
        self->verdict = VERDICT_PASS;
    self->is_decided = true;
}

void checker_conclude(checker *self) {
    if (!self->is_decided && self->death)
        handle_death(self);
    if (!self->is_decided)
        decide_among_divergences(self);
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        self->account.retired += slice->retired;
    // Whatever was decided rests on the model.
    if (machine_error(self->model)) {
        self->is_decided = false;
        decide(self, VERDICT_ERROR, "%s", machine_error(self->model));
    }
    if (!self->is_decided)
        balance_account(self);
}
