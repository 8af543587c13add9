// The wrong elements that a divergence lists, as numbers.
#ifndef HARNESS_DEBUG_EXPLAIN_WRONG_ELEMENTS_H
#define HARNESS_DEBUG_EXPLAIN_WRONG_ELEMENTS_H

#include "harness/result/run_result.h"

typedef struct {
    uint64_t row, column, address, expected, actual;
    bool is_placed, has_expected, has_actual; // A stray write has no expected value.
} wrong_element;

typedef struct {
    wrong_element *items;
    size_t count;
    bool is_complete; // A long list is cut short.
    unsigned space_id;
    const isa_space *space;
    uint64_t rows, columns;  // Of the tile; 0 if there is none.
    const char *column_name; // What the design calls a column, or NULL.
    uint64_t lanes;          // 0 if the design has none.
} wrong_elements;

// Empty if the result names no space. The caller frees `items`.
wrong_elements wrong_elements_of(const isa *set, const run_result *result);

// The tile as an array of lines: '.' is right, 'X' wrong, 'o' not written, '?' not listed.
json_t *tile_map(const wrong_elements *wrong);

// What they have in common, as an array of {"name", "text"}.
json_t *tile_patterns(const wrong_elements *wrong);

#endif
