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

void effects_add_write(effects *record, unsigned space, unsigned element_bytes, uint64_t address,
                       const void *values, uint32_t count) {
    if (!record || !count)
        return;
    size_t offset = record->data_size, size = (size_t)count * element_bytes;
    record->data = reserve_array(record->data, &record->data_capacity, offset + size, 1);
    memcpy(record->data + offset, values, size);
    record->data_size += size;

    if (record->write_count) {
        effects_write *last = &record->writes[record->write_count - 1];
        if (last->space == space && last->address + last->count == address &&
            count <= UINT32_MAX - last->count) {
            last->count += count;
            return;
        }
    }
    record->writes = reserve_array(record->writes, &record->write_capacity, record->write_count + 1,
                                   sizeof *record->writes);
    record->writes[record->write_count++] =
        (effects_write){address, offset, count, (uint8_t)space, (uint8_t)element_bytes};
}

void effects_add_read(effects *record, effects_region region) {
    if (!record || !region.count || !region.rows)
        return;
    record->reads = reserve_array(record->reads, &record->read_capacity, record->read_count + 1,
                                  sizeof *record->reads);
    record->reads[record->read_count++] = region;
}
