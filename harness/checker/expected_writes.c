#include "harness/checker/expected_writes.h"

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
    const write_span *a = first, *b = second;
    if (a->space != b->space)
        return a->space - b->space;
    return (a->address > b->address) - (a->address < b->address);
}

static bool ends_before(const write_span *span, unsigned space, uint64_t address) {
    return span->space != space ? span->space < space : span->address + span->count <= address;
}

static bool spans_are_disjoint_and_sorted(const expected_writes *expected) {
    for (size_t i = 1; i < expected->span_count; i++)
        if (!ends_before(&expected->spans[i - 1], expected->spans[i].space,
                         expected->spans[i].address))
            return false;
    return true;
}

static void merge_sorted_spans(expected_writes *expected) {
    size_t kept = 1;
    for (size_t i = 1; i < expected->span_count; i++) {
        write_span *last = &expected->spans[kept - 1], next = expected->spans[i];
        if (ends_before(last, next.space, next.address))
            expected->spans[kept++] = next;
        else
            last->count = (uint32_t)larger(last->count, next.address + next.count - last->address);
    }
    expected->span_count = kept;
    expected->merged.size = 0;
    for (write_span *span = expected->spans; span && span < expected->spans + kept; span++) {
        span->offset = expected->merged.size;
        buffer_extend(&expected->merged, (size_t)span->count * span->element_bytes);
    }
    expected->values = expected->merged.bytes;
    expected->values_size = expected->merged.size;
}

// Plays the writes in order, so that the last to each location stands.
static void fill_merged_values(expected_writes *expected, const effects *record, bool is_deferred) {
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        span_part part = expected_find(expected, write->space, write->address, write->count);
        if (!part.count || (write->timing == WRITE_DEFERRED) != is_deferred)
            continue;
        memcpy(expected->merged.bytes + part_offset(part), record->data + write->offset,
               (size_t)part.count * write->element_bytes);
        uint8_t *marks = part_marks(expected, part);
        for (uint32_t k = 0; k < part.count; k++)
            marks[k] = marks[k] ? MARK_REPEATED : MARK_RIGHT;
    }
    for (size_t k = 0; k < expected->marks.size; k++)
        expected->marks.bytes[k] &= MARK_REPEATED;
}

static void index_spans(expected_writes *expected) {
    expected->unlanded = expected->wrong = expected->actual.size = expected->marks.size =
        expected->spaces = 0;
    for (write_span *span = expected->spans; span && span < expected->spans + expected->span_count;
         span++) {
        span->first_mark = expected->unlanded;
        expected->unlanded += span->count;
        if (!(expected->spaces >> span->space & 1))
            expected->lowest[span->space] = span->address;
        expected->spaces |= 1u << span->space;
        expected->past_highest[span->space] = span->address + span->count;
    }
    memset(buffer_extend(&expected->marks, expected->unlanded), 0, expected->unlanded);
}

void expected_open(expected_writes *expected, const effects *record, unsigned spaces,
                   bool is_deferred) {
    enum { SPARE_WRITES = 256 };
    expected->spans = reserve_array(expected->spans, &expected->span_capacity, record->write_count,
                                    sizeof *expected->spans);
    expected->span_count = 0;
    expected->last_span = NULL;
    expected->landings = 0;
    expected->most_landings = SPARE_WRITES;
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (!(spaces >> write->space & 1) || (write->timing == WRITE_DEFERRED) != is_deferred)
            continue;
        expected->spans[expected->span_count++] = (write_span){
            write->address, write->offset, 0, write->count, write->space, write->element_bytes};
        expected->most_landings += 4 * (uint64_t)write->count;
    }
    expected->values = record->data;
    expected->values_size = record->data_size;

    bool overlaps = false;
    if (!spans_are_disjoint_and_sorted(expected)) {
        qsort(expected->spans, expected->span_count, sizeof *expected->spans, by_location);
        overlaps = !spans_are_disjoint_and_sorted(expected);
    }
    if (overlaps)
        merge_sorted_spans(expected);

    index_spans(expected);
    if (overlaps)
        fill_merged_values(expected, record, is_deferred);
}

void expected_clear(expected_writes *expected) {
    expected->span_count = expected->unlanded = expected->wrong = expected->marks.size = 0;
    expected->landings = expected->spaces = 0;
    expected->last_span = NULL;
}

void expected_free(expected_writes *expected) {
    free(expected->spans);
    buffer_free(&expected->merged);
    buffer_free(&expected->actual);
    buffer_free(&expected->marks);
    *expected = (expected_writes){0};
}

// The first span that does not end before the location.
static const write_span *span_at_or_after(const expected_writes *expected, unsigned space,
                                          uint64_t address) {
    size_t low = 0, high = expected->span_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ends_before(&expected->spans[middle], space, address))
            low = middle + 1;
        else
            high = middle;
    }
    return low < expected->span_count && expected->spans[low].space == space ? &expected->spans[low]
                                                                             : NULL;
}

span_part expected_find(const expected_writes *expected, unsigned space, uint64_t address,
                        uint32_t count) {
    const write_span *span = span_at_or_after(expected, space, address);
    if (!span || span->address > address)
        return (span_part){0};
    uint32_t first = (uint32_t)(address - span->address);
    return (span_part){span, first, (uint32_t)smaller(count, span->count - first)};
}

bool expected_meets(const expected_writes *expected, unsigned space, uint64_t address,
                    uint32_t count) {
    const write_span *span = span_at_or_after(expected, space, address);
    return span && (span->address <= address || span->address - address < count);
}

bool expected_land_as_next(expected_writes *expected, unsigned space, uint64_t address,
                           uint32_t count, const uint8_t *values) {
    const write_span *span = expected->last_span;
    if (!span || span->space != space || address - span->address >= span->count)
        span = expected->last_span = span_at_or_after(expected, space, address);
    if (!span || address < span->address || count > span->count - (address - span->address))
        return false;
    span_part part = {span, (uint32_t)(address - span->address), count};
    uint8_t *marks = part_marks(expected, part);
    if (!is_all_zero(marks, count) || memcmp(values, expected->values + part_offset(part),
                                             (size_t)count * span->element_bytes) != 0)
        return false;
    memset(marks, MARK_RIGHT, count);
    expected->unlanded -= count;
    expected->landings += count;
    return true;
}

uint32_t expected_pending_prefix(const expected_writes *expected, span_part part) {
    enum { INTERIM = MARK_REPEATED | MARK_WRONG };
    const uint8_t *marks = part_marks(expected, part);
    uint32_t count = 0;
    while (count < part.count &&
           (!(marks[count] & MARK_LANDED) || (marks[count] & INTERIM) == INTERIM))
        count++;
    return count;
}

static void keep_actual(expected_writes *expected, span_part part, const uint8_t *values) {
    if (!expected->actual.size)
        buffer_extend(&expected->actual, expected->values_size);
    memcpy(expected->actual.bytes + part_offset(part), values,
           (size_t)part.count * part.span->element_bytes);
}

bool expected_land(expected_writes *expected, span_part part, const uint8_t *values) {
    size_t width = part.span->element_bytes;
    const uint8_t *wanted = expected->values + part_offset(part);
    bool all_right = !values || memcmp(values, wanted, part.count * width) == 0;
    if (!all_right)
        keep_actual(expected, part, values);
    uint8_t *marks = part_marks(expected, part);
    size_t unlanded = expected->unlanded, wrong = expected->wrong;
    for (uint32_t k = 0; k < part.count; k++) {
        bool right = all_right || memcmp(values + k * width, wanted + k * width, width) == 0;
        unsigned kept = marks[k] & MARK_REPEATED;
        unlanded -= !(marks[k] & MARK_LANDED);
        wrong = wrong + !right - !!(marks[k] & MARK_WRONG);
        marks[k] = (uint8_t)(kept | (right ? MARK_RIGHT : MARK_WRONG));
    }
    expected->unlanded = unlanded;
    expected->wrong = wrong;
    expected->landings += part.count;
    return all_right;
}

void expected_overwrite(expected_writes *expected, span_part element, const uint8_t *value) {
    keep_actual(expected, element, value);
    *part_marks(expected, element) |= MARK_OVERWRITTEN;
}

bool expected_may_overlap(const expected_writes *a, const expected_writes *b) {
    for (unsigned shared = a->spaces & b->spaces; shared; shared &= shared - 1) {
        int space = __builtin_ctz(shared);
        if (a->lowest[space] < b->past_highest[space] && b->lowest[space] < a->past_highest[space])
            return true;
    }
    return false;
}
