// Turns the probes' calls into events.
#include <string.h>

#include "harness/cosim/cosim.h"
#include "harness/support/numbers.h"

enum { EXTENDED_CHUNK = 16 };

static inline cosim *open_owner(const cosim_probe *probe) {
    cosim *self = probe->owner;
    bool is_open = self->checker && probe->slice < self->source->slice_count && !self->has_failed &&
                   !self->is_concluded;
    return is_open || cosim_open(self, probe->slice) ? self : NULL;
}

static inline void report(const cosim_probe *probe, event *next) {
    cosim *self = open_owner(probe);
    if (!self)
        return;
    next->slice = probe->slice;
    if (self->slices[probe->slice].held.has_begin && next->kind != EVENT_HOST)
        cosim_release_begin(self, probe->slice);
    cosim_feed(self, next);
}

static bool is_valid(const cosim_probe *probe, unsigned unit, unsigned space) {
    const isa *set = probe->owner->isa;
    if (!set)
        return false;
    if (unit < set->unit_count && space < set->space_count)
        return true;
    cosim_fail(probe->owner, "a probe names unit %u and space %u, but %s has %u and %u", unit,
               space, set->name, set->unit_count, set->space_count);
    return false;
}

static void report_kind(const cosim_probe *probe, event_kind kind, uint64_t cycle) {
    report(probe, &(event){.kind = (uint8_t)kind, .cycle = cycle});
}

// NULL if nothing is being checked.
static const slice_stream *stream_of(const cosim_probe *probe) {
    return open_owner(probe) ? checker_stream(probe->owner->checker, probe->slice) : NULL;
}

// A passive case's streamed program is the words taken, and then the one on offer, so that a design
// which never takes that one does the same in a replay. `words` may be NULL.
static void learn_words(const cosim_probe *probe, const slice_stream *stream,
                        const uint32_t *words) {
    test_case *learned = probe->owner->learned;
    if (!learned || !learned->isa->is_streamed)
        return;
    if (stream->has_offer)
        learned->slices[probe->slice].word_count -= learned->isa->instruction_words;
    if (words)
        case_append_words(learned, probe->slice, words, learned->isa->instruction_words);
}

static void report_port(const cosim_probe *probe, event_kind kind, uint64_t cycle,
                        const uint32_t *words) {
    const slice_stream *stream = stream_of(probe);
    if (!stream)
        return;
    learn_words(probe, stream, words);
    report_kind(probe, kind, cycle);
}

void lockstep_offer(void *probe, uint64_t cycle, const uint32_t *data) {
    report_port(probe, EVENT_OFFER, cycle, data);
}

void lockstep_withdraw(void *probe, uint64_t cycle) {
    report_port(probe, EVENT_WITHDRAW, cycle, NULL);
}

void lockstep_send(void *handle, uint64_t cycle, const uint32_t *data) {
    const cosim_probe *probe = handle;
    probe->owner->slices[probe->slice].has_sent = true;
    report_port(probe, EVENT_SEND, cycle, data);
}

void lockstep_reset(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    cosim *self = probe->owner;
    const slice_stream *stream = stream_of(probe);
    if (stream && self->slices[probe->slice].held.has_begin) {
        cosim_forget_held(&self->slices[probe->slice]);
    } else if (stream && stream->state == SLICE_RUNNING) {
        learn_words(probe, stream, NULL);
        report(probe, &(event){.kind = EVENT_RESET,
                               .cycle = cycle,
                               .index = stream_unfinished(stream),
                               .count = 1});
    }
    if (self->keeps_going)
        passive_note_reset(self);
}

uint64_t lockstep_issue(void *handle, uint64_t cycle, uint32_t pc, const uint32_t *data) {
    const cosim_probe *probe = handle;
    const slice_stream *stream = stream_of(probe);
    if (!stream)
        return 0;
    if (!stream->queued)
        learn_words(probe, stream, probe->owner->slices[probe->slice].has_sent ? NULL : data);
    uint64_t index = stream->issued;
    report(probe,
           &(event){.kind = EVENT_ISSUE, .cycle = cycle, .index = index, .pc = pc, .data = data});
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

uint64_t lockstep_unfinished(void *probe) {
    const slice_stream *stream = stream_of(probe);
    return stream ? stream_unfinished(stream) : 0;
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

typedef void (*element_handler)(const cosim_probe *probe, event *elements);

// Simulators leave junk above the bits that count, so narrow values are extended here.
static void pass_extended(const cosim_probe *probe, event *elements, element_handler handle) {
    const isa_space *space = &probe->owner->isa->spaces[elements->space];
    size_t width = space->element_bytes;
    unsigned unused_bits = 64u - space->value_bits;
    const uint8_t *values = elements->data;
    uint8_t extended[(EXTENDED_CHUNK + 1) * sizeof(uint64_t)];
    elements->data = extended;
    for (uint32_t left = elements->count; left; left -= elements->count) {
        elements->count = (uint32_t)smaller(left, EXTENDED_CHUNK);
        for (uint32_t k = 0; k < elements->count; k++, values += width) {
            uint64_t value = 0;
            if (width == sizeof value) // The usual case, which compiles to one load.
                memcpy(&value, values, sizeof value);
            else
                memcpy(&value, values, width);
            value <<= unused_bits;
            value = space->format == VALUE_SIGNED ? (uint64_t)((int64_t)value >> unused_bits)
                                                  : value >> unused_bits;
            memcpy(extended + k * width, &value, sizeof value);
        }
        handle(probe, elements);
        elements->address += (uint64_t)elements->count * elements->stride;
    }
    elements->data = NULL;
}

static inline void pass_elements(const cosim_probe *probe, event *elements,
                                 element_handler handle) {
    const isa_space *space = &probe->owner->isa->spaces[elements->space];
    elements->slice = probe->slice;
    if (space->value_bits < 8 * space->element_bytes)
        pass_extended(probe, elements, handle);
    else
        handle(probe, elements);
}

static void report_write(const cosim_probe *probe, event *write) {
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
        cosim_fail(probe->owner, "a probe must report a write to %s with lockstep_register",
                   described->name);
    pass_elements(probe,
                  &(event){.kind = EVENT_WRITE,
                           .cycle = cycle,
                           .unit = (uint8_t)unit,
                           .space = (uint8_t)space,
                           .address = address,
                           .count = count,
                           .stride = 1,
                           .data = data},
                  report_write);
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
    cosim *self = open_owner(probe);
    if (!self || !is_valid(probe, 0, self->isa->register_space))
        return;
    uint8_t space = self->isa->register_space;
    if (value > UINT32_MAX && self->isa->spaces[space].element_bytes < sizeof value)
        cosim_fail(self, "the RTL's registers are wider than the reference model's");
    pass_elements(probe,
                  &(event){.kind = EVENT_WRITE,
                           .cycle = cycle,
                           .index = index,
                           .space = space,
                           .address = number,
                           .count = 1,
                           .data = &value},
                  report_write);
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
    report_kind(probe, EVENT_STALL, cycle);
}

void lockstep_backpressure(void *probe, uint64_t cycle) {
    report_kind(probe, EVENT_BACKPRESSURE, cycle);
}

void lockstep_halt(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    report_kind(probe, EVENT_HALT, cycle);
    probe->owner->slices[probe->slice].audit_round++;
    probe->owner->slices[probe->slice].is_audit_routine = false;
}

void lockstep_error(void *probe, uint64_t cycle, const char *rule) {
    report(probe, &(event){.kind = EVENT_ERROR,
                           .cycle = cycle,
                           .data = rule,
                           .count = rule ? (uint32_t)strlen(rule) : 0});
}

static void hold_load(const cosim_probe *probe, event *load) {
    event one = *load;
    one.count = load->stride == 1 ? load->count : 1;
    for (uint32_t k = 0; k < load->count; k += one.count) {
        one.address = load->address + (uint64_t)k * load->stride;
        one.data = element_at(probe, load->space, load->data, k);
        cosim_hold_load(probe->owner, &one);
    }
}

static void audit(const cosim_probe *probe, event *contents) {
    const cosim *self = probe->owner;
    if (!self->hooks.on_audit ||
        !self->hooks.on_audit(self->hooks.context, contents, contents->stride))
        checker_feed(self->checker, contents);
}

static void pass_array(const cosim_probe *probe, event contents, unsigned space,
                       element_handler handle) {
    contents.space = (uint8_t)space;
    if (contents.count && is_valid(probe, 0, space) && open_owner(probe))
        pass_elements(probe, &contents, handle);
}

void lockstep_load(void *probe, unsigned space, uint64_t address, unsigned stride, unsigned count,
                   const uint32_t *data) {
    cosim *self = ((cosim_probe *)probe)->owner;
    passive_resume(self);
    // A reset value that the design promises is checked, not adopted.
    bool is_promised = self->promised != ALL_PROMISED && is_valid(probe, 0, space) &&
                       isa_spaces_with_promised_reset(self->isa, self->promised) >> space & 1;
    pass_array(probe,
               (event){.kind = is_promised ? EVENT_AUDIT : EVENT_LOAD,
                       .cycle = is_promised ? self->cycle : 0,
                       .address = address,
                       .stride = stride,
                       .count = count,
                       .data = data},
               space, is_promised ? audit : hold_load);
}

void lockstep_audit(void *probe, uint64_t cycle, unsigned space, uint64_t address, unsigned stride,
                    unsigned count, const uint32_t *data) {
    pass_array(probe,
               (event){.kind = EVENT_AUDIT,
                       .cycle = cycle,
                       .address = address,
                       .stride = stride,
                       .count = count,
                       .data = data},
               space, audit);
}
