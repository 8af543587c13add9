// The tile map and the unit timeline, as SVG.
#include <math.h>
#include <string.h>

#include "harness/isa/isa.h"
#include "harness/nightly/report/markup.h"
#include "harness/nightly/report/page_parts.h"
#include "harness/nightly/report/wording.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

enum { TILE_WIDTH = 480, TILE_HEIGHT = 180, LARGEST_CELL = 22, SMALLEST_MARK = 3, SEAMED_CELL = 5 };
enum { CHART_WIDTH = 1040, LABEL_WIDTH = 64, LANE_HEIGHT = 24, AXIS_HEIGHT = 20, LETTER_WIDTH = 8 };

static void print_seams(uint64_t count, double cell, double length, bool are_rows, FILE *out) {
    for (uint64_t i = 1; cell >= SEAMED_CELL && i < count; i++)
        fprintf(out, are_rows ? "M0 %.1fh%.1f" : "M%.1f 0v%.1f", (double)i * cell, length);
}

static void print_element(const json_t *element, double width, double height, FILE *out) {
    uint64_t row = (uint64_t)json_integer_value(json_array_get(element, 0)),
             column = (uint64_t)json_integer_value(json_array_get(element, 1));
    if (!json_is_integer(json_array_get(element, 0)))
        return; // It lies outside the tile.
    fprintf(out, "<rect class=wrong x=%.1f y=%.1f width=%.1f height=%.1f>", (double)column * width,
            (double)row * height, fmax(width, SMALLEST_MARK), fmax(height, SMALLEST_MARK));
    const char *expected = json_string_value(json_array_get(element, 3)),
               *actual = json_string_value(json_array_get(element, 4));
    print_markup(out, "<title>row %s, column %s: expected %s, actual %s</title></rect>",
                 count_text(row).text, count_text(column).text, expected ? expected : "no write",
                 actual ? actual : "no write");
}

void page_print_tile(const json_t *divergence, FILE *out) {
    const json_t *tile = json_object_get(divergence, "tile"),
                 *elements = json_object_get(divergence, "elements");
    uint64_t rows = get_number(tile, "rows"), columns = get_number(tile, "columns");
    if (!rows || !columns || !json_array_size(elements))
        return;
    double cell_width = fmin(LARGEST_CELL, TILE_WIDTH / (double)columns),
           cell_height = fmin(LARGEST_CELL, TILE_HEIGHT / (double)rows),
           width = cell_width * (double)columns, height = cell_height * (double)rows;
    fprintf(out,
            "<figure><h3>Tile</h3><svg class=tile role=img aria-label='Wrong elements' "
            "width=%.0f viewBox='0 0 %.0f %.0f'><rect class=right width=%.1f height=%.1f />",
            width + SMALLEST_MARK, width + SMALLEST_MARK, height + SMALLEST_MARK, width, height);
    for (size_t i = 0; i < json_array_size(elements); i++)
        print_element(json_array_get(elements, i), cell_width, cell_height, out);
    fputs("<path class=seam d='M0 0", out);
    print_seams(rows, cell_height, width, true, out);
    print_seams(columns, cell_width, height, false, out);
    print_markup(out, "'/></svg><figcaption>%s &times; %s; %s wrong", count_text(rows).text,
                 count_text(columns).text, field_text(divergence, "differing").text);
    if (json_array_size(elements) < get_number(divergence, "differing"))
        print_markup(out, ", of which the first %s are drawn",
                     count_text(json_array_size(elements)).text);
    fputs("</figcaption></figure>\n", out);
}

typedef struct {
    const char *units[ISA_MAX_UNITS];
    unsigned unit_count;
    uint64_t first_cycle, last_cycle;
} chart;

static unsigned lane_of(const chart *frame, const char *unit) {
    unsigned lane = 0;
    while (lane < frame->unit_count && strcmp(frame->units[lane], unit) != 0)
        lane++;
    return lane;
}

static bool is_drawn(const json_t *entry) {
    return has_field(entry, "unit") && has_field(entry, "start");
}

// Lanes are in alphabetical order, so that every chart of a design looks alike.
static void add_lane(chart *frame, const char *unit) {
    if (lane_of(frame, unit) < frame->unit_count || frame->unit_count == ISA_MAX_UNITS)
        return;
    unsigned lane = frame->unit_count++;
    for (; lane && strcmp(frame->units[lane - 1], unit) > 0; lane--)
        frame->units[lane] = frame->units[lane - 1];
    frame->units[lane] = unit;
}

static chart measure(const json_t *timeline, const json_t *divergence) {
    chart frame = {.first_cycle = divergence ? get_number(divergence, "cycle") : UINT64_MAX,
                   .last_cycle = get_number(divergence, "cycle")};
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *entry = json_array_get(timeline, i);
        if (!is_drawn(entry))
            continue;
        add_lane(&frame, get_text(entry, "unit"));
        frame.first_cycle = smaller(frame.first_cycle, get_number(entry, "start"));
        frame.last_cycle =
            larger(frame.last_cycle, larger(get_number(entry, "start"), get_number(entry, "done")));
    }
    return frame;
}

static double x_of(const chart *frame, uint64_t cycle) {
    return LABEL_WIDTH + (CHART_WIDTH - LABEL_WIDTH) * (double)(cycle - frame->first_cycle) /
                             (double)(frame->last_cycle + 1 - frame->first_cycle);
}

static bool is_same_instruction(const json_t *entry, const json_t *other) {
    return has_field(other, "index") && get_number(entry, "index") == get_number(other, "index");
}

static const char *bar_class(const json_t *entry, const json_t *divergence) {
    return is_same_instruction(entry, divergence)                               ? "wrong"
           : is_same_instruction(entry, json_object_get(divergence, "culprit")) ? "culprit"
           : json_is_true(json_object_get(entry, "retired"))                    ? "retired"
                                                                                : "flying";
}

static void print_bar(const chart *frame, const json_t *entry, const json_t *divergence,
                      FILE *out) {
    bool is_done = has_field(entry, "done");
    double x = x_of(frame, get_number(entry, "start")),
           end = x_of(frame, (is_done ? get_number(entry, "done") : frame->last_cycle) + 1),
           width = fmax(end - x, SMALLEST_MARK);
    unsigned y = lane_of(frame, get_text(entry, "unit")) * LANE_HEIGHT;
    fprintf(out, "<rect class='seam %s' x=%.1f y=%u width=%.1f height=%d rx=3>",
            bar_class(entry, divergence), x, y + 2, width, LANE_HEIGHT - 6);
    print_markup(out, "<title>%s  %s\nissued %s, started %s, done %s</title></rect>",
                 field_text(entry, "index").text, get_text(entry, "text"),
                 field_text(entry, "issue").text, field_text(entry, "start").text,
                 is_done ? field_text(entry, "done").text : "not yet");
    if (width > (double)(LETTER_WIDTH * (strlen(get_text(entry, "op")) + 1))) {
        fprintf(out, "<text class=op x=%.1f y=%u>", x + 4, y + 15);
        print_markup(out, "%s</text>", get_text(entry, "op"));
    }
}

static void print_frame(const chart *frame, FILE *out) {
    for (unsigned lane = 0; lane < frame->unit_count; lane++) {
        fprintf(out, "<rect class=lane x=%d y=%u width=%d height=%d /><text y=%u>", LABEL_WIDTH,
                lane * LANE_HEIGHT, CHART_WIDTH - LABEL_WIDTH, LANE_HEIGHT - 2,
                lane * LANE_HEIGHT + 15);
        print_markup(out, "%s</text>", frame->units[lane]);
    }
    unsigned y = frame->unit_count * LANE_HEIGHT + 13;
    fprintf(out, "<text x=%d y=%u>cycle %s</text><text x=%d y=%u text-anchor=end>%s</text>",
            LABEL_WIDTH, y, count_text(frame->first_cycle).text, CHART_WIDTH, y,
            count_text(frame->last_cycle).text);
}

void page_print_timeline(const json_t *timeline, const json_t *divergence, FILE *out) {
    chart frame = measure(timeline, divergence);
    if (!frame.unit_count)
        return;
    unsigned height = frame.unit_count * LANE_HEIGHT;
    fprintf(out,
            "<figure><svg class=timeline role=img aria-label='Units against cycles' "
            "viewBox='0 0 %d %u'>",
            CHART_WIDTH, height + AXIS_HEIGHT);
    print_frame(&frame, out);
    for (size_t i = 0; i < json_array_size(timeline); i++)
        if (is_drawn(json_array_get(timeline, i)))
            print_bar(&frame, json_array_get(timeline, i), divergence, out);
    if (divergence)
        fprintf(out, "<path class=marker d='M%.1f 0v%u'/>",
                x_of(&frame, get_number(divergence, "cycle")), height);
    fputs("</svg>", out);
    if (divergence)
        fputs("<figcaption>Blue: retired. Red: the divergent instruction and its cycle. Amber: its "
              "culprit. Grey: not retired. Point at a bar for its instruction.</figcaption>",
              out);
    fputs("</figure>\n", out);
}
