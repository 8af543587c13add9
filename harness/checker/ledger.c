#include "harness/checker/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/bytes.h"
#include "harness/support/numbers.h"

uint64_t element_value(const void *bytes, unsigned element_bytes) {
    uint64_t value = 0;
    memcpy(&value, bytes, element_bytes);
    return value;
}

static int by_location(const void *first, const void *second) {
    const ledger_span *a = first, *b = second;
    if (a->space != b->space)
        return a->space - b->space;
    return (a->address > b->address) - (a->address < b->address);
}

static bool ends_before(const ledger_span *span, unsigned space, uint64_t address) {
    return span->space != space ? span->space < space : span->address + span->count <= address;
}

static bool spans_are_disjoint_and_sorted(const ledger *owed) {
    for (size_t i = 1; i < owed->span_count; i++)
        if (!ends_before(&owed->spans[i - 1], owed->spans[i].space, owed->spans[i].address))
            return false;
    return true;
}

static void merge_sorted_spans(ledger *owed) {
    size_t kept = 1;
    for (size_t i = 1; i < owed->span_count; i++) {
        ledger_span *last = &owed->spans[kept - 1], next = owed->spans[i];
        if (ends_before(last, next.space, next.address))
            owed->spans[kept++] = next;
        else
            last->count = (uint32_t)larger(last->count, next.address + next.count - last->address);
    }
    owed->span_count = kept;
    owed->merged.size = 0;
    for (ledger_span *span = owed->spans; span < owed->spans + kept; span++) {
        span->offset = owed->merged.size;
        buffer_extend(&owed->merged, (size_t)span->count * span->element_bytes);
    }
    owed->expected = owed->merged.bytes;
    owed->expected_size = owed->merged.size;
}

// Plays the writes in order, so that the last to each location stands.
static void fill_merged_values(ledger *owed, const effects *record) {
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        ledger_run run = ledger_find(owed, write->space, write->address, write->count);
        if (!run.count)
            continue;
        memcpy(owed->merged.bytes + ledger_offset(run), record->data + write->offset,
               (size_t)run.count * write->element_bytes);
        uint8_t *marks = ledger_marks(owed, run);
        for (uint32_t k = 0; k < run.count; k++)
            marks[k] = marks[k] ? MARK_REPEATED : MARK_RIGHT;
    }
    for (size_t k = 0; k < owed->marks.size; k++)
        owed->marks.bytes[k] &= MARK_REPEATED;
}

static void index_spans(ledger *owed) {
    owed->unlanded = owed->wrong = owed->actual.size = owed->marks.size = owed->spaces = 0;
    for (ledger_span *span = owed->spans; span < owed->spans + owed->span_count; span++) {
        span->first_mark = owed->unlanded;
        owed->unlanded += span->count;
        if (!(owed->spaces >> span->space & 1))
            owed->lowest[span->space] = span->address;
        owed->spaces |= 1u << span->space;
        owed->past_highest[span->space] = span->address + span->count;
    }
    memset(buffer_extend(&owed->marks, owed->unlanded), 0, owed->unlanded);
}

void ledger_open(ledger *owed, const effects *record, unsigned spaces) {
    enum { SPARE_WRITES = 256 };
    owed->spans =
        reserve_array(owed->spans, &owed->span_capacity, record->write_count, sizeof *owed->spans);
    owed->span_count = 0;
    owed->last_span = NULL;
    owed->writes_left = SPARE_WRITES;
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (!(spaces >> write->space & 1))
            continue;
        owed->spans[owed->span_count++] = (ledger_span){
            write->address, write->offset, 0, write->count, write->space, write->element_bytes};
        owed->writes_left += 4 * (uint64_t)write->count;
    }
    owed->expected = record->data;
    owed->expected_size = record->data_size;

    bool overlaps = false;
    if (!spans_are_disjoint_and_sorted(owed)) {
        qsort(owed->spans, owed->span_count, sizeof *owed->spans, by_location);
        overlaps = !spans_are_disjoint_and_sorted(owed);
    }
    if (overlaps)
        merge_sorted_spans(owed);

    index_spans(owed);
    if (overlaps)
        fill_merged_values(owed, record);
}

void ledger_free(ledger *owed) {
    free(owed->spans);
    buffer_free(&owed->merged);
    buffer_free(&owed->actual);
    buffer_free(&owed->marks);
    *owed = (ledger){0};
}

// The first span that does not end before the location.
static const ledger_span *span_at_or_after(const ledger *owed, unsigned space, uint64_t address) {
    size_t low = 0, high = owed->span_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ends_before(&owed->spans[middle], space, address))
            low = middle + 1;
        else
            high = middle;
    }
    return low < owed->span_count && owed->spans[low].space == space ? &owed->spans[low] : NULL;
}

ledger_run ledger_find(const ledger *owed, unsigned space, uint64_t address, uint32_t count) {
    const ledger_span *span = span_at_or_after(owed, space, address);
    if (!span || span->address > address)
        return (ledger_run){0};
    uint32_t first = (uint32_t)(address - span->address);
    return (ledger_run){span, first, (uint32_t)smaller(count, span->count - first)};
}

bool ledger_land_as_next(ledger *owed, unsigned space, uint64_t address, uint32_t count,
                         const uint8_t *values) {
    const ledger_span *span = owed->last_span;
    if (!span || span->space != space || address - span->address >= span->count)
        span = owed->last_span = span_at_or_after(owed, space, address);
    if (!span || address < span->address || count > span->count - (address - span->address))
        return false;
    ledger_run run = {span, (uint32_t)(address - span->address), count};
    uint8_t *marks = ledger_marks(owed, run);
    if (!is_all_zero(marks, count) || memcmp(values, owed->expected + ledger_offset(run),
                                             (size_t)count * span->element_bytes) != 0)
        return false;
    memset(marks, MARK_RIGHT, count);
    owed->unlanded -= count;
    owed->writes_left -= smaller(owed->writes_left, count);
    return true;
}

uint32_t ledger_owed_prefix(const ledger *owed, ledger_run run) {
    const uint8_t *marks = ledger_marks(owed, run);
    uint32_t count = 0;
    while (count < run.count &&
           (!(marks[count] & MARK_LANDED) || marks[count] == (MARK_REPEATED | MARK_WRONG)))
        count++;
    return count;
}

bool ledger_land(ledger *owed, ledger_run run, const uint8_t *values) {
    size_t offset = ledger_offset(run), width = run.span->element_bytes;
    const uint8_t *expected = owed->expected + offset;
    bool all_right = !values || memcmp(values, expected, run.count * width) == 0;
    if (!all_right) {
        if (!owed->actual.size)
            buffer_extend(&owed->actual, owed->expected_size);
        memcpy(owed->actual.bytes + offset, values, run.count * width);
    }
    uint8_t *marks = ledger_marks(owed, run);
    size_t unlanded = owed->unlanded, wrong = owed->wrong;
    for (uint32_t k = 0; k < run.count; k++) {
        bool right = all_right || memcmp(values + k * width, expected + k * width, width) == 0;
        unlanded -= !(marks[k] & MARK_LANDED);
        wrong = wrong + !right - !!(marks[k] & MARK_WRONG);
        marks[k] = (uint8_t)((marks[k] & MARK_REPEATED) | (right ? MARK_RIGHT : MARK_WRONG));
    }
    owed->unlanded = unlanded;
    owed->wrong = wrong;
    owed->writes_left -= smaller(owed->writes_left, run.count);
    return all_right;
}

bool ledgers_may_overlap(const ledger *a, const ledger *b) {
    for (unsigned shared = a->spaces & b->spaces; shared; shared &= shared - 1) {
        int space = __builtin_ctz(shared);
        if (a->lowest[space] < b->past_highest[space] && b->lowest[space] < a->past_highest[space])
            return true;
    }
    return false;
}
