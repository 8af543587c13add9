#include "harness/trace/window.h"

#include <stdlib.h>
#include <string.h>

#include "harness/checker/state.h"
#include "harness/events/event_log.h"
#include "harness/support/numbers.h"

// Past the budget, right writes are given as bare ranges. Past the second limit, wrong ones too.
enum { BUDGET_BYTES = 384 * 1024, BYTES_PER_LINE = 16, MOST_WRONG_ELEMENTS = 32768 };

typedef enum { FULL_ALL, FULL_UNRETIRED, FULL_BLAMED, FULL_NONE } detail_level;

typedef struct {
    const checker *checker;
    queued_event *events; // Their data is borrowed.
    size_t count, capacity, wrong_elements;
} window;

static void add(window *out, event next, uint64_t sequence) {
    out->events = reserve_array(out->events, &out->capacity, out->count + 1, sizeof *out->events);
    out->events[out->count++] = (queued_event){next, sequence};
}

static event event_of(const rob_entry *entry, event_kind kind, uint64_t cycle) {
    return (event){.kind = (uint8_t)kind,
                   .cycle = cycle,
                   .slice = (uint8_t)entry->timed.slice,
                   .index = entry->timed.index,
                   .unit = entry->start_sequence ? entry->timed.unit : 0};
}

static void add_run(window *out, const rob_entry *entry, const logged_write *when, span_part run,
                    const uint8_t *values) {
    event write = event_of(entry, values ? EVENT_WRITE : EVENT_MATCHED, when->cycle);
    write.space = run.span->space;
    write.address = run.span->address + run.first;
    write.count = run.count;
    write.data = values ? values + part_offset(run) : NULL;
    add(out, write, when->sequence);
}

static void add_logged_write(window *out, const rob_entry *entry, const logged_write *logged) {
    if (logged->role == WRITE_WAS_RIGHT) {
        add_run(out, entry, logged,
                expected_find(&entry->expected, logged->space, logged->address, logged->count),
                entry->expected.values);
        return;
    }
    event write = event_of(entry, EVENT_WRITE, logged->cycle);
    write.space = logged->space;
    write.address = logged->address;
    write.count = logged->count;
    write.data = entry->logged_values.bytes + logged->data_offset;
    add(out, write, logged->sequence);
}

// The final state of each location, dated at the instruction's first write.
static void add_summary(window *out, const rob_entry *entry) {
    const expected_writes *expected = &entry->expected;
    for (const write_span *span = expected->spans;
         span && span < expected->spans + expected->span_count; span++) {
        const uint8_t *marks = expected->marks.bytes + span->first_mark;
        for (span_part run = {span, 0, 0}; run.first < span->count; run.first += run.count) {
            unsigned mark = marks[run.first] & MARK_LANDED;
            bool is_listed = mark == MARK_WRONG && out->wrong_elements < MOST_WRONG_ELEMENTS;
            uint32_t most = (uint32_t)smaller(span->count - run.first, is_listed ? 64 : UINT32_MAX);
            for (run.count = 1;
                 run.count < most && (marks[run.first + run.count] & MARK_LANDED) == mark;)
                run.count++;
            out->wrong_elements += is_listed ? run.count : 0;
            if (mark)
                add_run(out, entry, entry->writes, run, is_listed ? expected->actual.bytes : NULL);
        }
    }
}

static bool is_shown_in_full(const checker *self, const rob_entry *entry, detail_level level) {
    const checked_slice *slice = &self->slices[entry->timed.slice];
    return level == FULL_ALL || (level == FULL_UNRETIRED && entry->timed.index >= slice->head) ||
           (level == FULL_BLAMED && slice == self->blamed &&
            entry->timed.index == slice->divergence.index);
}

static void add_entry(window *out, const rob_entry *entry, detail_level level) {
    event issue = event_of(entry, EVENT_ISSUE, entry->timed.issue_cycle);
    issue.pc = entry->issued_pc;
    issue.data = entry->issued_words;
    add(out, issue, entry->issue_sequence);
    if (entry->start_sequence)
        add(out, event_of(entry, EVENT_START, entry->timed.start_cycle), entry->start_sequence);
    if (entry->done_sequence)
        add(out, event_of(entry, EVENT_DONE, entry->timed.done_cycle), entry->done_sequence);

    // A wait's one write is needed as it is: it says which value the RTL saw.
    bool in_full = is_shown_in_full(out->checker, entry, level) ||
                   entry->timed.instruction.role == ROLE_HOST_WAIT;
    if (!in_full && entry->write_count)
        add_summary(out, entry);
    for (size_t i = 0; i < entry->write_count; i++)
        if (in_full || entry->writes[i].role >= WRITE_WAS_STRAY)
            add_logged_write(out, entry, &entry->writes[i]);
}

static uint64_t full_size(const checker *self, detail_level level) {
    uint64_t size = 0;
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        for (uint64_t index = slice->rob.first; index < slice->executed; index++) {
            const rob_entry *entry = rob_at(&slice->rob, index);
            for (size_t i = 0; is_shown_in_full(self, entry, level) && i < entry->write_count; i++)
                size +=
                    BYTES_PER_LINE + (uint64_t)entry->writes[i].count *
                                         self->isa->spaces[entry->writes[i].space].element_bytes;
        }
    }
    return size;
}

// Starts and dones that wait in a backlog are stamped on their entries already.
static void add_queue(window *out, const event_queue *queue, bool is_backlog) {
    for (size_t i = queue->first; i < queue->end; i++)
        if (!is_backlog || queue->items[i].event.kind == EVENT_WRITE)
            add(out, queue->items[i].event, queue->items[i].sequence);
}

static bool is_overwritten_before_window(const checked_slice *slice, const seen_host_write *seen) {
    if (seen->overwritten_cycle == NEVER || !slice->rob.first)
        return false;
    for (uint64_t index = slice->rob.first; index < slice->rob.end; index++) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        for (size_t i = 0; i < entry->write_count; i++)
            if (entry->writes[i].sequence == seen->overwritten_sequence)
                return false;
    }
    return event_queue_is_empty(&slice->backlog) ||
           seen->overwritten_sequence < slice->backlog.items[slice->backlog.first].sequence;
}

static void add_slice(window *out, const checked_slice *slice, detail_level level) {
    add(out,
        (event){.kind = EVENT_OBSERVE,
                .slice = (uint8_t)slice->number,
                .address = slice->observed_spaces & ((1u << out->checker->isa->space_count) - 1),
                .count = slice->settle_cycles},
        0);
    event setting = {.kind = EVENT_BEAT, .slice = (uint8_t)slice->number};
    for (; setting.unit < out->checker->isa->unit_count; setting.unit++)
        if ((setting.count = slice->units[setting.unit].beat_bytes))
            add(out, setting, 0);
    // Silence is a hang only if something is waiting.
    if (stream_waiting(slice->stream))
        add(out, (event){.kind = EVENT_OFFER, .slice = (uint8_t)slice->number}, UINT64_MAX - 1);
    for (uint64_t index = slice->rob.first; index < slice->rob.end; index++)
        add_entry(out, rob_at(&slice->rob, index), level);
    add_queue(out, &slice->backlog, true);
    add_queue(out, &slice->other_events, false);
    for (size_t i = 0; i < slice->host.count; i++) {
        const seen_host_write *seen = &slice->host.items[i];
        if (seen->acquired_by >= slice->rob.first && !is_overwritten_before_window(slice, seen))
            add(out,
                (event){.kind = EVENT_HOST,
                        .cycle = seen->cycle,
                        .slice = (uint8_t)slice->number,
                        .address = seen->address,
                        .data = &seen->value,
                        .count = 1},
                seen->sequence);
    }
}

// One event may have been split between instructions; its parts go back in address order.
static int by_arrival(const void *first, const void *second) {
    const queued_event *a = first, *b = second;
    if (a->sequence != b->sequence)
        return a->sequence > b->sequence ? 1 : -1;
    if (a->event.space != b->event.space)
        return a->event.space - b->event.space;
    return (a->event.address > b->event.address) - (a->event.address < b->event.address);
}

void window_write(const checker *self, byte_buffer *log) {
    detail_level level = FULL_ALL;
    while (level < FULL_NONE && full_size(self, level) > BUDGET_BYTES)
        level++;
    window out = {.checker = self};
    add(&out,
        (event){.kind = EVENT_END,
                .cycle = self->cycle,
                .data = self->death,
                .count = self->death ? (uint32_t)strlen(self->death) : 0},
        UINT64_MAX);
    // The blamed slice goes first, so that its wrong elements are the ones listed.
    unsigned first = self->blamed ? self->blamed->number : 0;
    for (unsigned i = 0; i < self->slice_count; i++)
        add_slice(&out, &self->slices[(first + i) % self->slice_count], level);
    qsort(out.events, out.count, sizeof *out.events, by_arrival);

    event_log_append_header(log);
    uint64_t cycle = 0;
    for (size_t i = 0; i < out.count; i++) {
        event *next = &out.events[i].event;
        next->cycle = cycle = larger(cycle, next->cycle);
        event_log_append(log, self->isa, next);
    }
    free(out.events);
}
