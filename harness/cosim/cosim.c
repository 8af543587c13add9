// A co-simulation's life: probes join it, feed it and are told when to audit and when to stop.
#include "harness/cosim/cosim.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/result/result.h"
#include "harness/support/numbers.h"

enum { LONGEST_SLEEP = 256, LONGEST_RUN_AFTER_VERDICT = 2000000 };

// DPI calls come from code that knows nothing of ours, so the first one needs a global to find.
static cosim *driven;

cosim *cosim_create(const isa *set, const checker_options *options) {
    cosim *self = allocate_zeroed(1, sizeof *self);
    self->isa = set;
    self->options = *options;
    self->audit_every = DEFAULT_AUDIT_EVERY;
    self->config = config_defaults(set);
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++)
        self->slices[slice].observed_spaces = (1u << set->space_count) - 1;
    return self;
}

void cosim_drive(cosim *self, const test_case *source) {
    self->source = source;
    driven = self;
}

void cosim_misuse(cosim *self, const char *format, ...) {
    if (self->is_misused)
        return;
    self->is_misused = true;
    self->misuse.exit_code = EXIT_BAD_INPUT;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->misuse.message, sizeof self->misuse.message, format, arguments);
    va_end(arguments);
}

static void create_checker(cosim *self) {
    failure why;
    if (!self->source && !self->isa->resolve_config(&self->config, &why)) {
        cosim_misuse(self, "%s: the design's parameters: %s", self->design_name, why.message);
        return;
    }
    if (!self->source)
        self->source = self->learned = case_create(self->isa, &self->config, self->design_name);
    self->checker = checker_create(self->source, &self->options);
    for (unsigned slice = 0; slice < self->source->slice_count; slice++) {
        event observe = {.kind = EVENT_OBSERVE,
                         .slice = (uint8_t)slice,
                         .address = self->slices[slice].observed_spaces,
                         .count = self->slices[slice].settle_cycles};
        checker_feed(self->checker, &observe);
        if (self->log && observe.address != (1u << self->isa->space_count) - 1)
            event_log_write(self->log, &observe);
    }
}

bool cosim_open(cosim *self, unsigned slice) {
    if (!self->checker && !self->is_misused)
        create_checker(self);
    if (self->checker && slice >= self->source->slice_count)
        cosim_misuse(self, "a probe reports on slice %u, but the configuration has only %u", slice,
                     self->source->slice_count);
    return !self->is_misused && !self->is_concluded;
}

void cosim_feed(cosim *self, event *next) {
    next->cycle = self->last_event_cycle = self->cycle = larger(self->cycle, next->cycle);
    if (self->log)
        event_log_write(self->log, next);
    checker_feed(self->checker, next);
}

json_t *cosim_finish(cosim *self, const char *death) {
    json_t *result = NULL;
    if (cosim_open(self, 0)) {
        cosim_feed(self, &(event){.kind = EVENT_END,
                                  .data = death,
                                  .count = death ? (uint32_t)strlen(death) : 0});
        result = checker_finish(self->checker);
    }
    self->is_concluded = true;
    if (self->log && !event_log_close(self->log, &self->misuse)) {
        json_decref(result);
        result = NULL;
    }
    self->log = NULL;
    return result ? result : result_from_failure(&self->misuse);
}

void *lockstep_attach(const char *isa_name, const char *design, int slice) {
    cosim_probe *probe = allocate_zeroed(1, sizeof *probe);
    cosim *self = probe->owner = driven ? driven : passive_join(isa_name, design);
    self->attached++;
    if (strcasecmp(isa_name, self->isa->name) != 0)
        cosim_misuse(self, "%s: the probe is for the ISA '%s', not '%s'", design, isa_name,
                     self->isa->name);
    if (slice < 0 || slice >= ISA_MAX_SLICES)
        cosim_misuse(self, "%s: there can be no slice %d", design, slice);
    else
        probe->slice = (uint8_t)slice;
    return probe;
}

void lockstep_detach(void *handle, uint64_t cycle) {
    cosim *self = ((cosim_probe *)handle)->owner;
    if (cycle != LOCKSTEP_AT_END)
        self->cycle = larger(self->cycle, cycle);
    if (--self->attached == 0 && self->options.is_passive)
        passive_conclude(self, NULL);
}

void lockstep_parameter(void *handle, const char *name, uint64_t value) {
    cosim *self = ((cosim_probe *)handle)->owner;
    failure why;
    if (!config_set(self->isa, &self->config, name, value, &why)) {
        cosim_misuse(self, "the design's parameters: %s", why.message);
        return;
    }
    if (!self->source)
        return;
    // The case may spell the same value another way, or send less than the hardware can run.
    isa_config claimed = self->source->config;
    config_set(self->isa, &claimed, name, value, &why);
    self->isa->resolve_config(&claimed, &why);
    for (unsigned i = 0; i < self->isa->config_key_count; i++) {
        uint64_t needed = self->source->config.values[i];
        if (self->isa->config_keys[i].is_flag ? claimed.values[i] < needed
                                              : claimed.values[i] != needed)
            cosim_misuse(self, "%s: the case has %s = %" PRIu64 ", but the design has %" PRIu64,
                         self->source->name, self->isa->config_keys[i].name, needed,
                         claimed.values[i]);
    }
}

void lockstep_feature(void *handle, const char *name, uint64_t value, uint64_t absent) {
    cosim *self = ((cosim_probe *)handle)->owner;
    bool is_known = false;
    for (unsigned i = 0; i < self->isa->config_key_count; i++)
        is_known |= strcasecmp(self->isa->config_keys[i].name, name) == 0;
    if (is_known)
        lockstep_parameter(handle, name, value);
    else if (value != absent)
        cosim_misuse(self,
                     "the RTL has %s = %" PRIu64 ", which the reference model lacks; name the "
                     "RTL's own simulator with --reference",
                     name, value);
}

void lockstep_refuse(void *handle, const char *reason) {
    cosim_misuse(((cosim_probe *)handle)->owner, "%s", reason);
}

static cosim_slice *slice_of(void *handle) {
    cosim_probe *probe = handle;
    return &probe->owner->slices[probe->slice];
}

// A driver may have polled, and so made the checker, before the probes' initial blocks ran.
static void pass_on_view(void *handle) {
    const cosim_probe *probe = handle;
    event observe = {.kind = EVENT_OBSERVE,
                     .slice = probe->slice,
                     .address = slice_of(handle)->observed_spaces,
                     .count = slice_of(handle)->settle_cycles};
    if (probe->owner->checker && cosim_open(probe->owner, probe->slice))
        cosim_feed(probe->owner, &observe);
}

void lockstep_observe(void *handle, unsigned spaces) {
    slice_of(handle)->observed_spaces &= spaces;
    pass_on_view(handle);
}

void lockstep_settle(void *handle, unsigned cycles) {
    slice_of(handle)->settle_cycles = (unsigned)larger(slice_of(handle)->settle_cycles, cycles);
    pass_on_view(handle);
}

unsigned lockstep_mode(void *handle) {
    const cosim *self = ((cosim_probe *)handle)->owner;
    return (self->options.is_passive ? LOCKSTEP_PASSIVE : 0u) |
           (self->is_strict ? LOCKSTEP_STRICT : 0u);
}

static unsigned audit_request(cosim *self, cosim_probe *probe) {
    cosim_slice *slice = &self->slices[probe->slice];
    const slice_progress *progress = checker_progress(self->checker, probe->slice);
    bool is_dense = self->audit_each_from && progress->retired >= self->audit_each_from;
    uint64_t every = is_dense ? 1 : self->audit_every;
    if (progress->has_finding ? !slice->is_post_mortem_asked
                              : every && progress->retired - slice->retired_at_audit >= every) {
        slice->is_post_mortem_asked = progress->has_finding;
        slice->retired_at_audit = progress->retired;
        slice->audit_round++;
    }
    if (probe->audit_round == slice->audit_round)
        return 0;
    probe->audit_round = slice->audit_round;
    return LOCKSTEP_AUDIT;
}

static bool is_time_to_stop(cosim *self) {
    if (self->is_misused || self->is_concluded)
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
    if (cosim_open(self, probe->slice)) {
        self->cycle = larger(self->cycle, cycle);
        checker_tick(self->checker, cycle);
        request = audit_request(self, probe);
    }
    if (is_time_to_stop(self))
        request |= self->options.is_passive ? LOCKSTEP_FAIL : LOCKSTEP_STOP;
    if (request & LOCKSTEP_FAIL)
        passive_conclude(self, NULL);
    if (self->hooks.on_poll)
        request = self->hooks.on_poll(self->hooks.context, probe->slice, cycle, request);
    bool is_urgent = self->stop_cycle || self->hooks.on_poll;
    *wake = cycle + (is_urgent ? 1 : smaller(LONGEST_SLEEP, (self->options.hang_cycles + 3) / 4));
    return request;
}
