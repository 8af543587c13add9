#include "harness/checker/location_set.h"

#include <stdlib.h>
#include <string.h>

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

enum { WORD_BITS = 64, PAGE_WORDS = LOCATION_PAGE_ELEMENTS / WORD_BITS };

struct location_page {
    uint64_t address, time;
    uint64_t bits[PAGE_WORDS];
};

// The place of the first page that does not end before `address`.
static size_t place_of(const location_set *set, uint64_t address) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->pages[middle]->address + (LOCATION_PAGE_ELEMENTS - 1) < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static location_page *find_page(location_set *set, uint64_t address) {
    if (set->last_used && address - set->last_used->address < LOCATION_PAGE_ELEMENTS)
        return set->last_used;
    size_t place = place_of(set, address);
    if (place == set->count || set->pages[place]->address > address)
        return NULL;
    return set->last_used = set->pages[place];
}

static location_page *insert_page(location_set *set, uint64_t address) {
    size_t place = place_of(set, address), size = sizeof(location_page *);
    set->pages = reserve_array(set->pages, &set->capacity, set->count + 1, size);
    memmove(set->pages + place + 1, set->pages + place, (set->count++ - place) * size);
    location_page *page = set->pages[place] = allocate_zeroed(1, sizeof *page);
    page->address = address - address % LOCATION_PAGE_ELEMENTS;
    return page;
}

static uint64_t bits_from(uint64_t address, uint64_t count) {
    return UINT64_MAX >> (WORD_BITS - count) << address % WORD_BITS;
}

static uint64_t *word_of(location_page *page, uint64_t address) {
    return &page->bits[address / WORD_BITS % PAGE_WORDS];
}

void locations_add(location_set *set, uint64_t address, uint64_t count, uint64_t time) {
    for (uint64_t part; count; address += part, count -= part) {
        part = smaller(count, WORD_BITS - address % WORD_BITS);
        location_page *page = find_page(set, address);
        page = page ? page : insert_page(set, address);
        page->time = time;
        *word_of(page, address) |= bits_from(address, part);
    }
}

void locations_remove(location_set *set, uint64_t address, uint32_t stride, uint32_t count) {
    for (uint64_t left = count, part; left; address += part * stride, left -= part) {
        location_page *page = find_page(set, address);
        uint64_t to_page_end = LOCATION_PAGE_ELEMENTS - address % LOCATION_PAGE_ELEMENTS;
        if (!page) {
            part = smaller(left, (to_page_end + stride - 1) / stride);
            continue;
        }
        part = stride == 1 ? smaller(left, WORD_BITS - address % WORD_BITS) : 1;
        *word_of(page, address) &= ~bits_from(address, part);
    }
}

bool locations_first(const location_set *set, uint64_t *address) {
    for (size_t place = 0; place < set->count; place++) {
        const location_page *page = set->pages[place];
        for (uint64_t word = 0; word < PAGE_WORDS; word++) {
            if (page->bits[word]) {
                *address =
                    page->address + word * WORD_BITS + (unsigned)__builtin_ctzll(page->bits[word]);
                return true;
            }
        }
    }
    return false;
}

bool locations_next_page(const location_set *set, uint64_t since, uint64_t *address) {
    for (size_t place = place_of(set, *address); place < set->count; place++) {
        if (set->pages[place]->time >= since) {
            *address = set->pages[place]->address;
            return true;
        }
    }
    return false;
}

void locations_free(location_set *set) {
    for (size_t place = 0; place < set->count; place++)
        free(set->pages[place]);
    free(set->pages);
}
