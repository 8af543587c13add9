// Turns the probes' calls into events.
#include <string.h>

#include "harness/cosim/cosim.h"
#include "harness/support/numbers.h"

enum { WIDE_CHUNK = 16 };

static inline cosim *open_owner(const cosim_probe *probe) {
    cosim *self = probe->owner;
    bool is_open = self->checker && probe->slice < self->source->slice_count && !self->is_misused &&
                   !self->is_concluded;
    return is_open || cosim_open(self, probe->slice) ? self : NULL;
}

static inline void report(const cosim_probe *probe, event *next) {
    cosim *self = open_owner(probe);
    if (!self)
        return;
    next->slice = probe->slice;
    if (self->slices[probe->slice].is_begin_held && next->kind != EVENT_HOST)
        cosim_release_begin(self, probe->slice);
    cosim_feed(self, next);
}

static bool is_valid(const cosim_probe *probe, unsigned unit, unsigned space) {
    const isa *set = probe->owner->isa;
    if (unit < set->unit_count && space < set->space_count)
        return true;
    cosim_misuse(probe->owner, "a probe names unit %u and space %u, but %s has %u and %u", unit,
                 space, set->name, set->unit_count, set->space_count);
    return false;
}

void lockstep_begin(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    if (open_owner(probe))
        cosim_begin(probe->owner, probe->slice, cycle);
}

void lockstep_reset(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    cosim *self = open_owner(probe);
    if (self && self->slices[probe->slice].is_begin_held)
        cosim_forget_held(&self->slices[probe->slice]);
    else if (self && checker_progress(self->checker, probe->slice)->is_running)
        report(probe, &(event){.kind = EVENT_RESET, .cycle = cycle});
}

uint64_t lockstep_issue(void *handle, uint64_t cycle, uint32_t pc, const uint32_t *data) {
    const cosim_probe *probe = handle;
    cosim *self = open_owner(probe);
    if (!self)
        return 0;
    if (self->learned && self->isa->is_streamed)
        case_append_words(self->learned, probe->slice, data, self->isa->instruction_words);
    cosim_slice *slice = &self->slices[probe->slice];
    uint64_t index = slice->issued++;
    report(probe,
           &(event){.kind = EVENT_ISSUE, .cycle = cycle, .index = index, .pc = pc, .data = data});
    slice->has_issued = true;
    return index;
}

unsigned lockstep_target(void *handle, uint64_t index, unsigned k, unsigned *space,
                         uint64_t *address) {
    const cosim_probe *probe = handle;
    const effects *record =
        open_owner(probe) ? checker_effects(probe->owner->checker, probe->slice, index) : NULL;
    effects_write target =
        record && k < record->write_count ? record->writes[k] : (effects_write){0};
    *space = target.space;
    *address = target.address;
    return target.count;
}

uint64_t lockstep_unfinished(void *handle) {
    const cosim_probe *probe = handle;
    return open_owner(probe) ? checker_unfinished(probe->owner->checker, probe->slice) : 0;
}

void lockstep_start(void *probe, uint64_t cycle, uint64_t index, unsigned unit) {
    if (is_valid(probe, unit, 0))
        report(
            probe,
            &(event){.kind = EVENT_START, .cycle = cycle, .index = index, .unit = (uint8_t)unit});
}

void lockstep_done(void *probe, uint64_t cycle, uint64_t index) {
    report(probe, &(event){.kind = EVENT_DONE, .cycle = cycle, .index = index});
}

typedef void (*element_handler)(const cosim_probe *probe, event *elements, unsigned stride);

// Simulators leave junk above the bits that count, so narrow 64-bit values are extended here.
static void pass_extended(const cosim_probe *probe, event *elements, unsigned stride,
                          element_handler handle) {
    unsigned unused_bits = 64u - probe->owner->isa->spaces[elements->space].value_bits;
    const uint8_t *values = elements->data;
    int64_t extended[WIDE_CHUNK];
    elements->data = extended;
    for (uint32_t left = elements->count; left; left -= elements->count) {
        elements->count = (uint32_t)smaller(left, WIDE_CHUNK);
        for (uint32_t k = 0; k < elements->count; k++, values += sizeof(uint64_t)) {
            uint64_t value;
            memcpy(&value, values, sizeof value);
            extended[k] = (int64_t)(value << unused_bits) >> unused_bits;
        }
        handle(probe, elements, stride);
        elements->address += (uint64_t)elements->count * stride;
    }
    elements->data = NULL;
}

static inline void pass_elements(const cosim_probe *probe, event *elements, unsigned stride,
                                 element_handler handle) {
    elements->slice = probe->slice;
    if (probe->owner->isa->spaces[elements->space].element_bytes == sizeof(int64_t))
        pass_extended(probe, elements, stride, handle);
    else
        handle(probe, elements, stride);
}

static void report_write(const cosim_probe *probe, event *write, unsigned stride) {
    (void)stride;
    const cosim_hooks *hooks = &probe->owner->hooks;
    if (hooks->on_write)
        hooks->on_write(hooks->context, write);
    report(probe, write);
}

void lockstep_write(void *handle, uint64_t cycle, unsigned unit, unsigned space, uint64_t address,
                    unsigned count, const uint32_t *data) {
    const cosim_probe *probe = handle;
    if (!count || !is_valid(probe, unit, space))
        return;
    const isa_space *described = &probe->owner->isa->spaces[space];
    if (described->owner == OWNER_INSTRUCTION)
        cosim_misuse(probe->owner, "a probe must report a write to %s with lockstep_register",
                     described->name);
    pass_elements(probe,
                  &(event){.kind = EVENT_WRITE,
                           .cycle = cycle,
                           .unit = (uint8_t)unit,
                           .space = (uint8_t)space,
                           .address = address,
                           .count = count,
                           .data = data},
                  1, report_write);
}

static const uint32_t *element_at(const cosim_probe *probe, unsigned space, const uint32_t *data,
                                  size_t k) {
    const void *element =
        (const uint8_t *)data + k * probe->owner->isa->spaces[space].element_bytes;
    return element;
}

void lockstep_write_masked(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                           uint64_t address, uint64_t enables, const uint32_t *data) {
    while (enables && is_valid(probe, unit, space)) {
        unsigned first = (unsigned)__builtin_ctzll(enables);
        uint64_t rest = enables & (enables + (1ull << first)); // Without its lowest run of ones.
        lockstep_write(probe, cycle, unit, space, address + first,
                       (unsigned)__builtin_popcountll(enables ^ rest),
                       element_at(probe, space, data, first));
        enables = rest;
    }
}

void lockstep_write_lanes(void *probe, uint64_t cycle, unsigned unit, unsigned space, uint32_t row,
                          uint32_t enables, const uint32_t *addresses, const uint32_t *data) {
    for (uint64_t left = enables; left && is_valid(probe, unit, space);) {
        unsigned first = (unsigned)__builtin_ctzll(left), end = first + 1;
        while (left >> end & 1 && addresses[end] == (uint64_t)addresses[end - 1] + 1)
            end++;
        lockstep_write(probe, cycle, unit, space, effects_address(row, addresses[first]),
                       end - first, element_at(probe, space, data, first));
        left = left >> end << end;
    }
}

void lockstep_register(void *probe, uint64_t cycle, uint64_t index, unsigned number,
                       uint32_t value) {
    lockstep_register_wide(probe, cycle, index, number, value);
}

void lockstep_register_wide(void *handle, uint64_t cycle, uint64_t index, unsigned number,
                            uint64_t value) {
    const cosim_probe *probe = handle;
    uint8_t space = probe->owner->isa->register_space;
    if (is_valid(probe, 0, space))
        report_write(probe,
                     &(event){.kind = EVENT_WRITE,
                              .cycle = cycle,
                              .slice = probe->slice,
                              .index = index,
                              .space = space,
                              .address = number,
                              .count = 1,
                              .data = &value},
                     1);
}

void lockstep_host(void *handle, uint64_t cycle, uint64_t address, uint32_t value) {
    const cosim_probe *probe = handle;
    cosim *self = open_owner(probe);
    if (!self || !is_valid(probe, 0, self->isa->host_space))
        return;
    if (self->learned)
        case_add_host_write(self->learned, probe->slice,
                            (lockstep_host_write){cycle, address, value});
    report(probe,
           &(event){
               .kind = EVENT_HOST, .cycle = cycle, .address = address, .count = 1, .data = &value});
}

void lockstep_stall(void *probe, uint64_t cycle) {
    report(probe, &(event){.kind = EVENT_STALL, .cycle = cycle});
}

void lockstep_halt(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    report(probe, &(event){.kind = EVENT_HALT, .cycle = cycle});
    probe->owner->slices[probe->slice].audit_round++;
}

void lockstep_error(void *probe, uint64_t cycle, const char *rule) {
    report(probe, &(event){.kind = EVENT_ERROR,
                           .cycle = cycle,
                           .data = rule,
                           .count = rule ? (uint32_t)strlen(rule) : 0});
}

static void hold_load(const cosim_probe *probe, event *load, unsigned stride) {
    event one = *load;
    one.count = stride == 1 ? load->count : 1;
    for (uint32_t k = 0; k < load->count; k += one.count) {
        one.address = load->address + (uint64_t)k * stride;
        one.data = element_at(probe, load->space, load->data, k);
        cosim_hold_load(probe->owner, &one);
    }
}

static void audit(const cosim_probe *probe, event *contents, unsigned stride) {
    const cosim *self = probe->owner;
    if (!self->hooks.on_audit || !self->hooks.on_audit(self->hooks.context, contents, stride))
        checker_audit(self->checker, contents, stride);
}

static void pass_array(const cosim_probe *probe, event *contents, unsigned space, unsigned stride,
                       element_handler handle) {
    contents->space = (uint8_t)space;
    if (contents->count && is_valid(probe, 0, space) && open_owner(probe))
        pass_elements(probe, contents, stride, handle);
}

void lockstep_load(void *probe, unsigned space, uint64_t address, unsigned stride, unsigned count,
                   const uint32_t *data) {
    pass_array(probe,
               &(event){.kind = EVENT_LOAD, .address = address, .count = count, .data = data},
               space, stride, hold_load);
}

void lockstep_audit(void *probe, uint64_t cycle, unsigned space, uint64_t address, unsigned stride,
                    unsigned count, const uint32_t *data) {
    pass_array(probe, &(event){.cycle = cycle, .address = address, .count = count, .data = data},
               space, stride, audit);
}

// The checker does not yet use what these report.
void lockstep_will_audit(void *probe, unsigned spaces) {
    (void)probe, (void)spaces;
}

void lockstep_beat(void *probe, unsigned unit, unsigned bytes) {
    (void)probe, (void)unit, (void)bytes;
}

void lockstep_offer(void *probe, uint64_t cycle, const uint32_t *data) {
    (void)probe, (void)cycle, (void)data;
}

void lockstep_withdraw(void *probe, uint64_t cycle) {
    (void)probe, (void)cycle;
}

void lockstep_send(void *probe, uint64_t cycle, const uint32_t *data) {
    (void)probe, (void)cycle, (void)data;
}

void lockstep_backpressure(void *probe, uint64_t cycle) {
    (void)probe, (void)cycle;
}

int lockstep_next_written_page(void *probe, int only_recent, uint64_t *address) {
    (void)probe, (void)only_recent, (void)address;
    return 0;
}
