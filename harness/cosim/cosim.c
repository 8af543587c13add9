// A co-simulation's life: probes join it and describe the design, and it ends with a result.
#include "harness/cosim/cosim.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/numbers.h"

// DPI calls come from code that knows nothing of ours, so the first one needs a global to find.
static cosim *driven;

cosim *cosim_create(const isa *set, const checker_options *options) {
    cosim *self = allocate_zeroed(1, sizeof *self);
    self->isa = set;
    self->options = *options;
    self->audit_every = DEFAULT_AUDIT_EVERY;
    if (set)
        self->config = config_defaults(set);
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++)
        self->slices[slice].observed_spaces = ~0u;
    return self;
}

void cosim_drive(cosim *self, const test_case *source) {
    self->source = source;
    driven = self;
}

void cosim_fail(cosim *self, const char *format, ...) {
    if (self->has_failed)
        return;
    self->has_failed = true;
    self->error.exit_code = EXIT_BAD_INPUT;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->error.message, sizeof self->error.message, format, arguments);
    va_end(arguments);
}

static void feed_settings(cosim *self, uint8_t slice) {
    const cosim_slice *given = &self->slices[slice];
    unsigned every_space = (1u << self->isa->space_count) - 1;
    event next = {.kind = EVENT_OBSERVE,
                  .slice = slice,
                  .address = given->observed_spaces & every_space,
                  .count = given->settle_cycles};
    // A log has no audits, and so no use for the settle time alone.
    if (next.address == every_space)
        checker_feed(self->checker, &next);
    else
        cosim_feed(self, &next);
    cosim_feed(
        self, &(event){.kind = EVENT_WILL_AUDIT, .slice = slice, .address = given->audited_spaces});
    for (next = (event){.kind = EVENT_BEAT, .slice = slice}; next.unit < self->isa->unit_count;
         next.unit++)
        if ((next.count = given->beat_bytes[next.unit]))
            cosim_feed(self, &next);
}

static void create_checker(cosim *self) {
    failure why;
    if (!self->source && !isa_resolve_config(&self->config, &why)) {
        cosim_fail(self, "%s: the design's parameters: %s", self->design_name, why.message);
        return;
    }
    if (!self->source)
        self->source = self->learned = case_create(self->isa, &self->config, self->design_name);
    self->checker = checker_create(self->source, &self->options);
    for (uint8_t slice = 0; slice < self->source->slice_count; slice++)
        feed_settings(self, slice);
}

bool cosim_open(cosim *self, unsigned slice) {
    if (!self->checker && !self->has_failed)
        create_checker(self);
    if (self->checker && slice >= self->source->slice_count)
        cosim_fail(self, "a probe reports on slice %u, but the configuration has only %u", slice,
                   self->source->slice_count);
    return !self->has_failed && !self->is_concluded;
}

void cosim_feed(cosim *self, event *next) {
    next->cycle = self->last_event_cycle = self->cycle = larger(self->cycle, next->cycle);
    if (self->log && next->kind < LOGGED_EVENT_KINDS)
        event_log_write(self->log, next);
    checker_feed(self->checker, next);
}

run_result *cosim_conclude(cosim *self) {
    run_result *result = cosim_open(self, 0) ? blame_result(self->checker) : NULL;
    self->is_concluded = true;
    if (self->log && !event_log_close(self->log, &self->error)) {
        result_free(result);
        result = NULL;
    }
    self->log = NULL;
    return result ? result : result_of_failure(&self->error);
}

run_result *cosim_finish(cosim *self, const char *death) {
    if (cosim_open(self, 0)) {
        cosim_release_old_begins(self, LOCKSTEP_QUIET_CYCLES);
        cosim_feed(self, &(event){.kind = EVENT_END,
                                  .data = death,
                                  .count = death ? (uint32_t)strlen(death) : 0});
    }
    return cosim_conclude(self);
}

void cosim_start_over(cosim *self) {
    checker_destroy(self->checker);
    case_destroy(self->learned);
    self->checker = NULL;
    self->source = self->learned = NULL;
    self->stop_cycle = 0;
    self->is_concluded = self->is_reset_since = false;
    for (cosim_slice *slice = self->slices; slice < self->slices + ISA_MAX_SLICES; slice++) {
        cosim_forget_held(slice);
        slice->retired_at_audit = slice->retired_at_audit_before = 0;
        slice->is_post_mortem_asked = false;
    }
}

void *lockstep_attach(const char *isa_name, const char *design, int slice) {
    cosim_probe *probe = allocate_zeroed(1, sizeof *probe);
    cosim *self = probe->owner = driven ? driven : passive_join(isa_name, design);
    self->attached++;
    // A probe gives its own path, and is bound into the design.
    if (!self->instance && strchr(design, '.'))
        self->instance = format_string("%.*s", (int)(strrchr(design, '.') - design), design);
    if (self->isa && !isa_answers_to(self->isa, isa_name))
        cosim_fail(self, "%s: the probe is for the ISA '%s', not '%s'", design, isa_name,
                   self->isa->name);
    if (slice < 0 || slice >= ISA_MAX_SLICES)
        cosim_fail(self, "%s: there can be no slice %d", design, slice);
    else
        probe->slice = (uint8_t)slice;
    return probe;
}

void lockstep_detach(void *handle, uint64_t cycle) {
    cosim *self = ((cosim_probe *)handle)->owner;
    if (cycle != LOCKSTEP_AT_END)
        self->cycle = larger(self->cycle, cycle);
    if (--self->attached == 0 && self->options.is_passive)
        passive_end(self);
}

void lockstep_parameter(void *handle, const char *name, uint64_t value) {
    cosim *self = ((cosim_probe *)handle)->owner;
    failure why;
    if (self->has_failed)
        return;
    if (!config_set(self->isa, &self->config, name, value, &why)) {
        bool needs_hint = !self->isa->reference && config_has(self->isa, name);
        cosim_fail(self, "the design's parameters: %s%s", why.message,
                   needs_hint ? "; name the RTL's own simulator with --reference" : "");
        return;
    }
    if (!self->source)
        return;
    // The case may spell the same value another way, or send less than the hardware can run.
    isa_config claimed = self->source->config;
    config_set(self->isa, &claimed, name, value, &why);
    isa_resolve_config(&claimed, &why);
    for (unsigned i = 0; i < self->isa->config_key_count; i++) {
        uint64_t needed = self->source->config.values[i];
        if (self->isa->config_keys[i].is_flag ? claimed.values[i] < needed
                                              : claimed.values[i] != needed)
            cosim_fail(self, "%s: the case has %s = %" PRIu64 ", but the design has %" PRIu64,
                       self->source->name, self->isa->config_keys[i].name, needed,
                       claimed.values[i]);
    }
}

void lockstep_feature(void *handle, const char *name, uint64_t value, uint64_t absent) {
    cosim *self = ((cosim_probe *)handle)->owner;
    if (self->isa && config_has(self->isa, name))
        lockstep_parameter(handle, name, value);
    else if (value != absent)
        cosim_fail(self,
                   "the RTL has %s = %" PRIu64 ", which the reference model lacks; name the "
                   "RTL's own simulator with --reference",
                   name, value);
}

void lockstep_refuse(void *handle, const char *reason) {
    cosim_fail(((cosim_probe *)handle)->owner, "%s", reason);
}

static cosim_slice *slice_of(void *handle) {
    cosim_probe *probe = handle;
    return &probe->owner->slices[probe->slice];
}

// A driver may have polled, and so made the checker, before the probes' initial blocks ran.
static void pass_on_settings(const cosim_probe *probe) {
    if (probe->owner->checker && cosim_open(probe->owner, probe->slice))
        feed_settings(probe->owner, probe->slice);
}

void lockstep_observe(void *probe, unsigned spaces) {
    slice_of(probe)->observed_spaces &= spaces;
    pass_on_settings(probe);
}

void lockstep_settle(void *probe, unsigned cycles) {
    slice_of(probe)->settle_cycles = (unsigned)larger(slice_of(probe)->settle_cycles, cycles);
    pass_on_settings(probe);
}

void lockstep_will_audit(void *probe, unsigned spaces) {
    slice_of(probe)->audited_spaces |= spaces;
    pass_on_settings(probe);
}

void lockstep_beat(void *probe, unsigned unit, unsigned bytes) {
    cosim *self = ((cosim_probe *)probe)->owner;
    if (self->isa && unit < self->isa->unit_count)
        slice_of(probe)->beat_bytes[unit] = bytes;
    else
        cosim_fail(self, "a probe gives the beat of unit %u, which does not exist", unit);
    pass_on_settings(probe);
}

unsigned lockstep_mode(void *handle) {
    const cosim *self = ((cosim_probe *)handle)->owner;
    return (self->options.is_passive ? LOCKSTEP_PASSIVE : 0u) |
           (self->promised == ALL_PROMISED ? LOCKSTEP_STRICT : 0u);
}
