#include <inttypes.h>
#include <string.h>

#include "harness/debug/explain/wrong_elements.h"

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
    for (const wrong_element *item = wrong->items; item < wrong->items + wrong->count; item++) {
        if (item->is_placed)
            map->cells[item->row / map->rows_per_cell][item->column / map->columns_per_cell] =
                item->has_actual ? 'X' : 'o';
        any |= item->is_placed;
    }
    return any;
}

static json_t *ruler(const grid *map, const char *column_name) {
    char line[2 * MAP_COLUMNS] = "";
    int length = 0;
    for (size_t column = 0; column < map->columns; column += RULER_STEP)
        length += snprintf(line + length, sizeof line - (size_t)length, "%*s%" PRIu64,
                           length < (int)column ? (int)column - length : length > 0, "",
                           column * map->columns_per_cell);
    return json_sprintf("%6.6s %s", column_name ? column_name : "column", line);
}

json_t *tile_map(const wrong_elements *wrong) {
    json_t *lines = json_array();
    if (!wrong->count || !wrong->rows || !wrong->columns)
        return lines;
    grid map = {.rows_per_cell = divide_up(wrong->rows, MAP_ROWS),
                .columns_per_cell = divide_up(wrong->columns, MAP_COLUMNS)};
    map.rows = divide_up(wrong->rows, map.rows_per_cell);
    map.columns = divide_up(wrong->columns, map.columns_per_cell);
    if (!mark_cells(&map, wrong))
        return lines;
    json_array_append_new(lines, ruler(&map, wrong->column_name));
    for (size_t row = 0; row < map.rows; row++)
        json_array_append_new(
            lines, wrong->column_name
                       ? json_sprintf("%6s %s", "", map.cells[row])
                       : json_sprintf("%6" PRIu64 " %s", row * map.rows_per_cell, map.cells[row]));
    if (map.rows_per_cell * map.columns_per_cell > 1)
        json_array_append_new(lines, json_sprintf("       a mark stands for %" PRIu64 " x %" PRIu64
                                                  " elements",
                                                  map.rows_per_cell, map.columns_per_cell));
    return lines;
}
