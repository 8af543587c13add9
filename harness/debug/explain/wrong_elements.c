// The wrong elements that a divergence lists, as numbers and as a map.
#include <inttypes.h>
#include <string.h>

#include "harness/debug/explain/parts.h"
#include "harness/result/report.h"
#include "harness/support/json_fields.h"

wrong_elements wrong_elements_of(const isa *set, const run_result *result) {
    const rtl_divergence *found = result->divergence;
    if (!found || number_or(found->element.space_id, UINT64_MAX) >= set->space_count)
        return (wrong_elements){0};
    wrong_elements wrong = {.items =
                                allocate_zeroed(found->elements.count + 1, sizeof(wrong_element)),
                            .count = found->elements.count,
                            .is_complete = found->elements.count >= found->differing.value,
                            .space_id = (unsigned)found->element.space_id.value,
                            .space = &set->spaces[found->element.space_id.value],
                            .rows = found->tile ? (uint32_t)found->tile->rows : 0,
                            .columns = found->tile ? (uint32_t)found->tile->columns : 0,
                            .column_name = report_column_name(found),
                            .lanes = get_number(result->config, "LANES")};
    for (size_t i = 0; i < wrong.count; i++) {
        const differing_element *listed = &found->elements.items[i];
        wrong.items[i] =
            (wrong_element){.row = listed->row.value,
                            .column = listed->column.value,
                            .address = listed->address,
                            .expected = listed->expected.bits,
                            .actual = listed->actual.bits,
                            .is_placed = listed->row.given && listed->row.value < wrong.rows &&
                                         listed->column.value < wrong.columns,
                            .has_expected = listed->expected.digits,
                            .has_actual = listed->actual.digits};
    }
    return wrong;
}

enum { MAP_ROWS = 16, MAP_COLUMNS = 64, RULER_STEP = 8 };

typedef struct {
    uint64_t rows_per_cell, columns_per_cell;
    size_t rows, columns;
    char cells[MAP_ROWS][MAP_COLUMNS + 1];
} grid;

static uint64_t divide_up(uint64_t number, uint64_t divisor) {
    return (number + divisor - 1) / divisor;
}

// A list that was cut short says nothing about what follows its last element.
static void blank_the_unlisted(grid *map, const wrong_element *last) {
    size_t first_row = last->row / map->rows_per_cell;
    for (size_t row = first_row; row < map->rows; row++) {
        size_t first = row == first_row ? last->column / map->columns_per_cell : 0;
        memset(map->cells[row] + first, '?', map->columns - first);
    }
}

// False if no wrong element lies in the tile.
static bool mark_cells(grid *map, const wrong_elements *wrong) {
    for (size_t row = 0; row < map->rows; row++)
        memset(map->cells[row], '.', map->columns);
    if (!wrong->is_complete && wrong->items[wrong->count - 1].is_placed)
        blank_the_unlisted(map, &wrong->items[wrong->count - 1]);
    bool any = false;
    for (const wrong_element *item = wrong->items; item && item < wrong->items + wrong->count;
         item++) {
        if (item->is_placed)
            map->cells[item->row / map->rows_per_cell][item->column / map->columns_per_cell] =
                item->has_actual ? 'X' : 'o';
        any |= item->is_placed;
    }
    return any;
}

static char *ruler(const grid *map, const char *column_name) {
    char line[2 * MAP_COLUMNS] = "";
    int length = 0;
    for (size_t column = 0; column < map->columns; column += RULER_STEP)
        length += snprintf(line + length, sizeof line - (size_t)length, "%*s%" PRIu64,
                           length < (int)column ? (int)column - length : length > 0, "",
                           column * map->columns_per_cell);
    return format_string("%6.6s %s", column_name ? column_name : "column", line);
}

string_list tile_map(const wrong_elements *wrong) {
    string_list lines = {0};
    if (!wrong->count || !wrong->rows || !wrong->columns)
        return lines;
    grid map = {.rows_per_cell = divide_up(wrong->rows, MAP_ROWS),
                .columns_per_cell = divide_up(wrong->columns, MAP_COLUMNS)};
    map.rows = divide_up(wrong->rows, map.rows_per_cell);
    map.columns = divide_up(wrong->columns, map.columns_per_cell);
    if (!mark_cells(&map, wrong))
        return lines;
    strings_take(&lines, ruler(&map, wrong->column_name));
    for (size_t row = 0; row < map.rows; row++)
        strings_take(&lines, wrong->column_name
                                 ? format_string("%6s %s", "", map.cells[row])
                                 : format_string("%6" PRIu64 " %s", row * map.rows_per_cell,
                                                 map.cells[row]));
    if (map.rows_per_cell * map.columns_per_cell > 1)
        strings_take(&lines,
                     format_string("       a mark stands for %" PRIu64 " x %" PRIu64 " elements",
                                   map.rows_per_cell, map.columns_per_cell));
    return lines;
}
