// The locations of one space that the model has written, by pages, and which still await an audit.
#ifndef HARNESS_CHECKER_LOCATION_SET_H
#define HARNESS_CHECKER_LOCATION_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LOCATION_PAGE_ELEMENTS = 4096 };

typedef struct location_page location_page;

// Zero is a valid empty value.
typedef struct {
    location_page **pages; // In address order.
    size_t count, capacity;
    location_page *last_used;
} location_set;

// `time` never decreases.
void locations_add(location_set *set, uint64_t address, uint64_t count, uint64_t time);
// A page stays listed when its locations are removed.
void locations_remove(location_set *set, uint64_t address, uint32_t stride, uint32_t count);
// The lowest location in the set; false if there is none.
bool locations_first(const location_set *set, uint64_t *address);
// Steps a page-aligned `*address` up to the next page that was added to at or after `since`.
bool locations_next_page(const location_set *set, uint64_t since, uint64_t *address);
void locations_free(location_set *set);

#endif
