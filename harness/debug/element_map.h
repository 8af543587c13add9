// A small number for each element of a machine's spaces, at first 0, that costs only what is set.
#ifndef HARNESS_DEBUG_ELEMENT_MAP_H
#define HARNESS_DEBUG_ELEMENT_MAP_H

#include "harness/isa/isa.h"

// Zero is a valid empty value.
typedef struct {
    bool is_wide; // The numbers have 32 bits, not 8. Such a map cannot cover DRAM.
    sparse_memory *spaces[ISA_MAX_SLICES][ISA_MAX_SPACES];
} element_map;

typedef struct {
    unsigned slice, space;
    uint64_t address, count;
} element_range;

void element_map_fill(element_map *map, element_range range, uint32_t value);
uint32_t element_map_get(const element_map *map, unsigned slice, unsigned space, uint64_t address);
void element_map_clear(element_map *map);

// Step through an instruction's effects, from a zeroed cursor:
//     for (range_cursor at = {0}; next_read(record, slice, &at, &range);)
typedef struct {
    size_t item;
    uint32_t row;
} range_cursor;
bool next_read(const effects *record, unsigned slice, range_cursor *at, element_range *range);
bool next_write(const effects *record, unsigned slice, range_cursor *at, element_range *range);

#endif
