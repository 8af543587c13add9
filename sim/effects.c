#include "sim/effects.h"

#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

void effects_free(effects *record) {
    free(record->writes);
    free(record->reads);
    free(record->data);
    *record = (effects){0};
}

static inline void add_write(effects *record, unsigned space, unsigned element_bytes,
                             uint64_t address, const void *values, uint32_t count,
                             effects_timing timing) {
    if (!record || !count)
        return;
    size_t offset = record->data_size, size = (size_t)count * element_bytes;
    record->data = reserve_array(record->data, &record->data_capacity, offset + size, 1);
    memcpy(record->data + offset, values, size);
    record->data_size += size;

    if (record->write_count) {
        effects_write *last = &record->writes[record->write_count - 1];
        if (last->space == space && last->address + last->count == address &&
            last->timing == timing && count <= UINT32_MAX - last->count) {
            last->count += count;
            return;
        }
    }
    record->writes = reserve_array(record->writes, &record->write_capacity, record->write_count + 1,
                                   sizeof *record->writes);
    record->writes[record->write_count++] = (effects_write){
        address, offset, count, (uint8_t)space, (uint8_t)element_bytes, (uint8_t)timing};
}

void effects_add_write(effects *record, unsigned space, unsigned element_bytes, uint64_t address,
                       const void *values, uint32_t count) {
    add_write(record, space, element_bytes, address, values, count, WRITE_NOW);
}

void effects_add_timed_write(effects *record, unsigned space, unsigned element_bytes,
                             uint64_t address, const void *values, uint32_t count,
                             effects_timing timing) {
    add_write(record, space, element_bytes, address, values, count, timing);
}

void effects_add_read(effects *record, effects_region region) {
    if (!record || !region.count || !region.rows)
        return;
    record->reads = reserve_array(record->reads, &record->read_capacity, record->read_count + 1,
                                  sizeof *record->reads);
    record->reads[record->read_count++] = region;
}

static bool region_meets(const effects_region *region, uint64_t address, uint64_t count) {
    // Only the first row that ends past `address` can be the nearest.
    uint64_t first_end = region->address + region->count, row = 0;
    if (address >= first_end && region->stride)
        row = (address - first_end) / region->stride + 1;
    return row < region->rows && effects_ranges_meet(region->address + row * region->stride,
                                                     region->count, address, count);
}

bool effects_reads(const effects *record, unsigned space, uint64_t address, uint64_t count) {
    for (size_t i = 0; i < record->read_count; i++)
        if (record->reads[i].space == space && region_meets(&record->reads[i], address, count))
            return true;
    return false;
}

bool effects_writes(const effects *record, unsigned space, uint64_t address, uint64_t count) {
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (write->space == space &&
            effects_ranges_meet(write->address, write->count, address, count))
            return true;
    }
    return false;
}

static int compare_places(const void *first, const void *second) {
    const effects_write *a = first, *b = second;
    if (a->space != b->space)
        return a->space - b->space;
    return (a->address > b->address) - (a->address < b->address);
}

static int compare_ages(const void *first, const void *second) {
    const effects_write *a = first, *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Takes the leading writes of `sorted` that touch each other as one; returns how many they were.
static size_t flatten_span(const effects *record, effects_write *sorted, size_t count,
                           effects *flat) {
    effects_write span = sorted[0];
    uint64_t end = span.address;
    size_t taken = 0;
    for (; taken < count && sorted[taken].space == span.space && sorted[taken].address <= end;
         taken++)
        if (sorted[taken].address + sorted[taken].count > end)
            end = sorted[taken].address + sorted[taken].count;
    qsort(sorted, taken, sizeof *sorted, compare_ages);
    uint8_t *values = allocate_zeroed(end - span.address, span.element_bytes);
    for (const effects_write *write = sorted; write < sorted + taken; write++)
        memcpy(values + (write->address - span.address) * span.element_bytes,
               record->data + write->offset, (size_t)write->count * span.element_bytes);
    effects_add_write(flat, span.space, span.element_bytes, span.address, values,
                      (uint32_t)(end - span.address));
    free(values);
    return taken;
}

void effects_flatten(const effects *record, effects *flat) {
    size_t count = record->write_count;
    effects_clear(flat);
    if (!count)
        return;
    effects_write *sorted = allocate_zeroed(count, sizeof *sorted);
    memcpy(sorted, record->writes, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_places);
    for (size_t done = 0; done < count;)
        done += flatten_span(record, sorted + done, count - done, flat);
    free(sorted);
}
