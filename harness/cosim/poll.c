// Tells the probes when to audit and when to stop.
#include "harness/cosim/cosim.h"

enum { LONGEST_SLEEP = 256, LONGEST_RUN_AFTER_VERDICT = 2000000 };

static void start_audit_if_due(cosim *self, unsigned slice_number) {
    cosim_slice *slice = &self->slices[slice_number];
    uint64_t retired = checker_retired(self->checker, slice_number);
    bool has_diverged = checker_has_diverged(self->checker, slice_number);
    uint64_t every =
        self->audit_each_from && retired >= self->audit_each_from ? 1 : self->audit_every;
    if (has_diverged ? slice->is_post_mortem_asked
                     : !every || retired - slice->retired_at_audit < every)
        return;
    slice->is_post_mortem_asked = has_diverged;
    slice->is_audit_routine = !has_diverged && every > 1 && !self->hooks.on_audit;
    slice->retired_at_audit_before = slice->retired_at_audit;
    slice->retired_at_audit = retired;
    slice->audit_round++;
}

static unsigned audit_request(const cosim_slice *slice, cosim_probe *probe) {
    uint64_t rounds = slice->audit_round - probe->audit_round;
    probe->audit_round = slice->audit_round;
    if (!rounds)
        return 0;
    return rounds == 1 && slice->is_audit_routine ? LOCKSTEP_AUDIT | LOCKSTEP_RECENT
                                                  : LOCKSTEP_AUDIT;
}

int lockstep_next_written_page(void *handle, int only_recent, uint64_t *address) {
    const cosim_probe *probe = handle;
    cosim *self = probe->owner;
    return cosim_open(self, probe->slice) &&
           checker_next_written_page(
               self->checker, probe->slice,
               only_recent ? self->slices[probe->slice].retired_at_audit_before : 0, address);
}

static bool is_time_to_stop(cosim *self) {
    if (self->has_failed || self->is_concluded)
        return true;
    if (!self->stop_cycle && checker_has_verdict(self->checker))
        self->stop_cycle =
            self->cycle + (self->runs_to_end ? LONGEST_RUN_AFTER_VERDICT : POST_MORTEM_CYCLES);
    uint64_t silence = self->cycle - self->last_event_cycle;
    if (self->stop_cycle)
        return self->cycle >= self->stop_cycle || silence > self->options.hang_cycles;
    return silence >= LOCKSTEP_QUIET_CYCLES && !self->options.is_passive &&
           checker_all_halted(self->checker);
}

unsigned lockstep_poll(void *handle, uint64_t cycle, uint64_t *wake) {
    cosim_probe *probe = handle;
    cosim *self = probe->owner;
    unsigned request = 0;
    uint64_t sleep = smaller(LONGEST_SLEEP, (self->options.hang_cycles + 3) / 4);
    self->cycle = larger(self->cycle, cycle);
    if (cosim_open(self, probe->slice)) {
        if (self->learned)
            cosim_release_old_begins(self, self->options.hang_cycles);
        checker_feed(self->checker, &(event){.kind = EVENT_TICK, .cycle = cycle});
        start_audit_if_due(self, probe->slice);
        request = audit_request(&self->slices[probe->slice], probe);
        if (checker_stream(self->checker, probe->slice)->state == SLICE_HALTED)
            sleep = smaller(sleep, LOCKSTEP_QUIET_CYCLES);
    }
    if (is_time_to_stop(self) && (!self->options.is_passive || passive_must_stop(self)))
        request |= self->options.is_passive ? LOCKSTEP_FAIL : LOCKSTEP_STOP;
    if (probe->divergences < self->divergences) {
        probe->divergences++;
        request |= LOCKSTEP_DIVERGED;
    }
    if (self->hooks.on_poll)
        request = self->hooks.on_poll(self->hooks.context, probe->slice, cycle, request);
    bool is_urgent = (self->stop_cycle && !self->is_concluded) || self->hooks.on_poll;
    *wake = cycle + (is_urgent ? 1 : sleep);
    return request;
}
