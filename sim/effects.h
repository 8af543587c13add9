// What one instruction read and wrote, in a form common to every model.
//
// A model's state is a few spaces, each an array of elements of one size. An address counts
// elements. A space with rows keeps the row in the upper 32 bits of its addresses.
#ifndef SIM_EFFECTS_H
#define SIM_EFFECTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline uint64_t effects_address(uint32_t row, uint32_t column) {
    return (uint64_t)row << 32 | column;
}

// When the design makes a write, if not while its instruction runs.
typedef enum {
    WRITE_NOW,
    WRITE_DEFERRED, // Its unit makes it at some time after the start; these values stand in.
    WRITE_VOUCHING  // The true values of deferred writes, which must land before this is done.
} effects_timing;

// `count` consecutive elements, whose little-endian values start at `data + offset`.
typedef struct {
    uint64_t address;
    size_t offset;
    uint32_t count;
    uint8_t space, element_bytes;
    uint8_t timing; // An effects_timing.
} effects_write;

// `rows` runs of `count` elements, `stride` apart.
typedef struct {
    uint64_t address, stride, count;
    uint32_t rows;
    uint8_t space;
} effects_region;

// Zero is a valid empty value. Writes are in architectural order: where two meet, the later stands.
typedef struct {
    effects_write *writes;
    size_t write_count, write_capacity;
    effects_region *reads;
    size_t read_count, read_capacity;
    uint8_t *data;
    size_t data_size, data_capacity;
} effects;

// Empties the record but keeps its storage.
static inline void effects_clear(effects *record) {
    record->write_count = record->read_count = record->data_size = 0;
}

void effects_free(effects *record);

// These do nothing for a NULL record or a zero count.
void effects_add_write(effects *record, unsigned space, unsigned element_bytes, uint64_t address,
                       const void *values, uint32_t count);
void effects_add_timed_write(effects *record, unsigned space, unsigned element_bytes,
                             uint64_t address, const void *values, uint32_t count,
                             effects_timing timing);
void effects_add_read(effects *record, effects_region region);

static inline bool effects_ranges_meet(uint64_t a, uint64_t a_count, uint64_t b, uint64_t b_count) {
    return a < b ? b - a < a_count : a - b < b_count;
}

// Whether it touches any of `count` elements of a space, from `address` on.
bool effects_reads(const effects *record, unsigned space, uint64_t address, uint64_t count);
bool effects_writes(const effects *record, unsigned space, uint64_t address, uint64_t count);

// Replaces `flat` by the last value that `record` writes to each location, by space and then
// address, with adjacent ones in one write.
void effects_flatten(const effects *record, effects *flat);

#endif
