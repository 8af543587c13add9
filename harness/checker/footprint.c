#include "harness/checker/footprint.h"

static bool region_meets(const effects_region *region, uint64_t address, uint64_t count) {
    // Only the first row that ends past `address` can be the nearest.
    uint64_t first_end = region->address + region->count, row = 0;
    if (address >= first_end && region->stride)
        row = (address - first_end) / region->stride + 1;
    return row < region->rows &&
           ranges_meet(region->address + row * region->stride, region->count, address, count);
}

bool footprint_reads(const effects *record, unsigned space, uint64_t address, uint64_t count) {
    for (size_t i = 0; i < record->read_count; i++)
        if (record->reads[i].space == space && region_meets(&record->reads[i], address, count))
            return true;
    return false;
}

bool footprint_writes(const effects *record, unsigned space, uint64_t address, uint64_t count) {
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (write->space == space && ranges_meet(write->address, write->count, address, count))
            return true;
    }
    return false;
}
