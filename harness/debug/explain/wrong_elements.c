#include "harness/debug/explain/wrong_elements.h"

#include <stdlib.h>

#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

enum { ROW, COLUMN, ADDRESS, EXPECTED, ACTUAL };

static uint64_t number_at(const json_t *listed, size_t position) {
    return (uint64_t)json_integer_value(json_array_get(listed, position));
}

static bool read_value(const json_t *listed, size_t position, uint64_t *value) {
    const char *text = json_string_value(json_array_get(listed, position));
    *value = text ? strtoull(text, NULL, 16) : 0;
    return text;
}

wrong_elements wrong_elements_of(const isa *set, const json_t *result) {
    const json_t *divergence = json_object_get(result, "divergence");
    const json_t *tile = json_object_get(divergence, "tile");
    const json_t *elements = json_object_get(divergence, "elements");
    uint64_t space = get_number(divergence, "space_id");
    if (!has_field(divergence, "space_id") || space >= set->space_count)
        return (wrong_elements){0};
    wrong_elements wrong = {
        .items = allocate_zeroed(json_array_size(elements) + 1, sizeof(wrong_element)),
        .count = json_array_size(elements),
        .is_complete = json_array_size(elements) >= get_number(divergence, "differing"),
        .space_id = (unsigned)space,
        .space = &set->spaces[space],
        .rows = (uint32_t)get_number(tile, "rows"),
        .columns = (uint32_t)get_number(tile, "columns"),
        .lanes = get_number(json_object_get(result, "config"), "LANES")};
    for (size_t i = 0; i < wrong.count; i++) {
        const json_t *listed = json_array_get(elements, i);
        wrong_element *item = &wrong.items[i];
        item->row = number_at(listed, ROW);
        item->column = number_at(listed, COLUMN);
        item->address = number_at(listed, ADDRESS);
        item->is_placed = json_is_integer(json_array_get(listed, ROW)) && item->row < wrong.rows &&
                          item->column < wrong.columns;
        item->has_expected = read_value(listed, EXPECTED, &item->expected);
        item->has_actual = read_value(listed, ACTUAL, &item->actual);
    }
    return wrong;
}
