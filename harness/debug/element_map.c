#include "harness/debug/element_map.h"

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

enum { ROW_SHIFT = 20, FILL_CHUNK = 256 };

static size_t width_of(const element_map *map) {
    return map->is_wide ? sizeof(uint32_t) : 1;
}

// Packs rows closely enough for a 4 GiB memory.
static uint32_t offset_of(const element_map *map, uint64_t address) {
    return (uint32_t)(((address >> 32 << ROW_SHIFT) + (uint32_t)address) * width_of(map));
}

void element_map_fill(element_map *map, element_range range, uint32_t value) {
    sparse_memory **memory = &map->spaces[range.slice][range.space];
    if (!*memory)
        *memory = sparse_memory_create(NULL);
    uint32_t chunk[FILL_CHUNK];
    for (size_t i = 0; i < smaller(range.count, FILL_CHUNK); i++)
        chunk[i] = map->is_wide ? value : value * 0x01010101;
    for (uint64_t done = 0; done < range.count; done += FILL_CHUNK) {
        uint64_t offset = offset_of(map, range.address + done);
        size_t size = smaller(range.count - done, FILL_CHUNK) * width_of(map);
        sparse_memory_write(*memory, offset, chunk, smaller(size, (1ULL << 32) - offset));
    }
}

uint32_t element_map_get(const element_map *map, unsigned slice, unsigned space, uint64_t address) {
    uint32_t value = 0;
    if (map->spaces[slice][space])
        sparse_memory_read(map->spaces[slice][space], offset_of(map, address), &value,
                           width_of(map));
    return value;
}

void element_map_clear(element_map *map) {
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++)
        for (unsigned space = 0; space < ISA_MAX_SPACES; space++)
            if (map->spaces[slice][space])
                sparse_memory_destroy(map->spaces[slice][space]);
    *map = (element_map){.is_wide = map->is_wide};
}

bool next_read(const effects *record, unsigned slice, range_cursor *at, element_range *range) {
    for (; at->item < record->read_count; *at = (range_cursor){.item = at->item + 1}) {
        const effects_region *read = &record->reads[at->item];
        if (at->row < (read->stride ? read->rows : smaller(read->rows, 1))) {
            *range = (element_range){slice, read->space, read->address + at->row++ * read->stride,
                                     read->count};
            return true;
        }
    }
    return false;
}

bool next_write(const effects *record, unsigned slice, range_cursor *at, element_range *range) {
    if (at->item == record->write_count)
        return false;
    const effects_write *write = &record->writes[at->item++];
    *range = (element_range){slice, write->space, write->address, write->count};
    return true;
}
