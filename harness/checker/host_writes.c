// A host write is an input. The model sees it only from the next wait on, so that an instruction
// which overtakes its wait in the RTL reads something else than in the model.
#include <string.h>

#include "harness/checker/parts.h"
#include "harness/support/numbers.h"

enum { WORD_BYTES = 4, WHOLE_WORD = 0xf };

void host_note_write(checked_slice *slice, const event *write, uint64_t sequence) {
    host_log *log = &slice->host;
    bool is_only = log->acquired == log->count;
    log->lowest = is_only ? write->address : smaller(log->lowest, write->address);
    log->highest = is_only ? write->address : larger(log->highest, write->address);
    log->items = reserve_array(log->items, &log->capacity, log->count + 1, sizeof *log->items);
    log->items[log->count++] =
        (seen_host_write){.cycle = write->cycle,
                          .sequence = sequence,
                          .address = write->address,
                          .value = (uint32_t)element_value(write->data, WORD_BYTES),
                          .overwritten_cycle = NEVER,
                          .acquired_by = NO_INDEX};
}

static bool may_meet_pending(const host_log *log, uint64_t address, uint64_t count) {
    return log->acquired < log->count &&
           effects_ranges_meet(log->lowest, log->highest - log->lowest + WORD_BYTES, address,
                               count);
}

void host_note_overwrite(checked_slice *slice, const event *write, uint64_t sequence) {
    host_log *log = &slice->host;
    if (!may_meet_pending(log, write->address, write->count))
        return;
    for (seen_host_write *seen = log->items + log->acquired; seen < log->items + log->count; seen++)
        for (unsigned byte = 0; byte < WORD_BYTES && seen->cycle < write->cycle; byte++)
            if (effects_ranges_meet(seen->address + byte, 1, write->address, write->count)) {
                seen->overwritten_bytes |= (uint8_t)(1 << byte);
                if (seen->overwritten_cycle == NEVER) {
                    seen->overwritten_cycle = write->cycle;
                    seen->overwritten_sequence = sequence;
                }
            }
}

bool host_write_is_pending(const checked_slice *slice, uint64_t address) {
    const host_log *log = &slice->host;
    for (size_t i = log->acquired; may_meet_pending(log, address, 1) && i < log->count; i++)
        if (effects_ranges_meet(log->items[i].address, WORD_BYTES, address, 1))
            return true;
    return false;
}

// The bytes of a host write that the design had not yet written over.
static unsigned live_bytes(const seen_host_write *seen, uint64_t cycle) {
    return seen->overwritten_cycle <= cycle ? WHOLE_WORD & ~seen->overwritten_bytes : WHOLE_WORD;
}

static const char *wait_mnemonic(const isa *set) {
    for (unsigned i = 0; i < set->form_count; i++)
        if (set->forms[i].role == ROLE_HOST_WAIT)
            return set->forms[i].mnemonic;
    return "wait";
}

static void check_race(checker *self, checked_slice *slice, const rob_entry *entry,
                       const seen_host_write *seen) {
    const timed_instruction *timed = &entry->timed;
    uint64_t done = entry->done_sequence ? timed->done_cycle : NEVER;
    unsigned space = self->isa->host_space;
    if (seen->cycle >= done || timed->instruction.role == ROLE_HOST_WAIT)
        return;
    uint64_t beat = entry->start_sequence ? slice->units[timed->unit].beat_bytes : 0;
    bool is_concurrent = seen->cycle >= timed->start_cycle && seen->overwritten_cycle == NEVER;
    const char *access;
    if (live_bytes(seen, timed->start_cycle) &&
        effects_reads(&timed->effects, space, seen->address, WORD_BYTES))
        access = "reads";
    else if (is_concurrent && effects_writes(&timed->effects, space, seen->address, WORD_BYTES))
        access = "writes";
    else if (is_concurrent && beat &&
             effects_writes(&timed->effects, space, seen->address / beat * beat, beat))
        access = "writes back the whole beat that holds";
    else
        return;
    char text[ISA_TEXT_BYTES];
    snprintf(text, sizeof text,
             "it %s DRAM byte %llu, which the host wrote at cycle %llu, with no %s for that "
             "write before it in program order",
             access, (unsigned long long)seen->address, (unsigned long long)seen->cycle,
             wait_mnemonic(self->isa));
    declare_fault(self, slice, VERDICT_ILLEGAL, timed->index, timed->instruction.pc, text);
}

void host_check_race(checker *self, checked_slice *slice, const rob_entry *entry) {
    for (size_t i = slice->host.acquired; i < slice->host.count; i++)
        check_race(self, slice, entry, &slice->host.items[i]);
}

static uint32_t word_after(uint32_t word, const seen_host_write *seen, uint64_t cycle) {
    uint32_t mask = 0;
    for (unsigned byte = 0; byte < WORD_BYTES; byte++)
        mask |= (live_bytes(seen, cycle) >> byte & 1) * (0xffu << 8 * byte);
    return (word & ~mask) | (seen->value & mask);
}

// Among the satisfying values that the word held from `start` to `done`, gives `*value` if it is
// one, else the last. False if there was none.
static bool choose_value(const checker *self, const checked_slice *slice, const host_wait *wait,
                         uint64_t start, uint64_t done, uint32_t *value) {
    const host_log *log = &slice->host;
    uint32_t word = 0, wanted = *value;
    machine_read(self->model, slice->number, self->isa->host_space, wait->address, WORD_BYTES,
                 &word);
    bool found = false;
    for (size_t i = log->acquired;; i++) {
        const seen_host_write *seen =
            i < log->count && log->items[i].cycle < done ? &log->items[i] : NULL;
        if (seen && seen->address != wait->address)
            continue;
        bool was_held = !seen || seen->cycle >= start;
        if (was_held && machine_wait_accepts(self->model, slice->number, word)) {
            found = true;
            *value = word;
        }
        if (!seen || (found && *value == wanted))
            return found;
        word = word_after(word, seen, start);
    }
}

bool host_wait_is_unsatisfied(const checker *self, const checked_slice *slice, host_wait *wait) {
    instruction next;
    uint32_t value = 0;
    return slice->executed < slice->rob.end && slice->model != REFERENCE_STOPPED &&
           slice->model != REFERENCE_SKIPPING &&
           machine_fetch(self->model, slice->number, &next) == STEP_DONE &&
           next.role == ROLE_HOST_WAIT && machine_describe_wait(self->model, slice->number, wait) &&
           !choose_value(self, slice, wait, self->cycle + 1, NEVER, &value);
}

// The wait's own events are still in the backlog, since the model had not executed it.
static uint32_t value_returned(const checked_slice *slice, const rob_entry *entry,
                               const host_wait *wait) {
    uint32_t value = 0;
    for (size_t i = slice->backlog.first; i < slice->backlog.end; i++) {
        const queued_event *queued = &slice->backlog.items[i];
        const event *write = &queued->event;
        if (queued->sequence > entry->done_sequence)
            break;
        if (queued->sequence > entry->start_sequence && write->kind == EVENT_WRITE &&
            write->unit == entry->timed.unit && write->space == wait->target_space &&
            effects_ranges_meet(write->address, write->count, wait->target, 1))
            memcpy(&value,
                   (const uint8_t *)write->data + (wait->target - write->address) * WORD_BYTES,
                   WORD_BYTES);
    }
    return value;
}

// An older store that has yet to finish will land on top of the host's byte.
static bool will_be_overwritten(const checker *self, const checked_slice *slice,
                                const seen_host_write *seen, uint64_t address) {
    for (size_t i = 0; i < slice->open.count; i++) {
        const rob_entry *older = slice->open.items[i];
        if (!(older->done_sequence && older->timed.done_cycle <= seen->cycle) &&
            effects_writes(&older->timed.effects, self->isa->host_space, address, 1))
            return true;
    }
    return false;
}

static void acquire(checker *self, checked_slice *slice, const rob_entry *wait,
                    seen_host_write *seen) {
    for (size_t i = 0; i < slice->open.count; i++)
        check_race(self, slice, slice->open.items[i], seen);
    seen->acquired_by = wait->timed.index;
    for (unsigned byte = 0; byte < WORD_BYTES; byte++) {
        uint8_t value = (uint8_t)(seen->value >> 8 * byte);
        uint64_t address = seen->address + byte;
        if (live_bytes(seen, wait->timed.done_cycle) >> byte & 1 &&
            !will_be_overwritten(self, slice, seen, address) &&
            machine_write(self->model, slice->number, self->isa->host_space, address, 1, &value))
            inputs_add_host_byte(slice->inputs, wait->timed.index, address, value);
    }
}

void host_acquire_all(checker *self, checked_slice *slice) {
    for (host_log *log = &slice->host; log->acquired < log->count; log->acquired++) {
        seen_host_write *seen = &log->items[log->acquired];
        unsigned space = self->isa->host_space;
        uint32_t word;
        seen->acquired_by = slice->executed - 1;
        if (!machine_read(self->model, slice->number, space, seen->address, WORD_BYTES, &word))
            continue;
        word = word_after(word, seen, self->cycle);
        machine_write(self->model, slice->number, space, seen->address, WORD_BYTES, &word);
        inputs_add_load(slice->inputs, slice->executed, space, seen->address, &word, WORD_BYTES);
    }
}

// A wait that overlaps an older one may have seen a value whose successor that one acquired.
static bool was_held_before_acquiring(const checker *self, const checked_slice *slice,
                                      const host_wait *wait, uint64_t start, uint32_t value) {
    bool outlived_start = false;
    for (size_t i = slice->host.acquired; i--;) {
        const seen_host_write *seen = &slice->host.items[i];
        bool is_polled = seen->address == wait->address;
        if (is_polled && outlived_start && seen->value == value)
            return machine_wait_accepts(self->model, slice->number, value);
        if (seen->cycle < start && (is_polled || !outlived_start))
            break;
        outlived_start |= is_polled;
    }
    return false;
}

wait_outcome host_resolve_wait(checker *self, checked_slice *slice, rob_entry *entry,
                               const host_wait *wait, uint32_t *value) {
    if (!entry->done_sequence)
        return WAIT_PENDING;
    uint64_t done = entry->timed.done_cycle;
    *value = value_returned(slice, entry, wait);
    if (!was_held_before_acquiring(self, slice, wait, entry->timed.start_cycle, *value) &&
        !choose_value(self, slice, wait, entry->timed.start_cycle, done, value))
        return WAIT_ENDED_EARLY;

    host_log *log = &slice->host;
    while (log->acquired < log->count && log->items[log->acquired].cycle < done)
        acquire(self, slice, entry, &log->items[log->acquired++]);
    uint32_t latest = 0;
    machine_read(self->model, slice->number, self->isa->host_space, wait->address, WORD_BYTES,
                 &latest);
    if (latest != *value)
        inputs_add_wait_value(slice->inputs, entry->timed.index, *value);
    return WAIT_SATISFIED;
}
