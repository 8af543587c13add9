// The tile map and the unit timeline, as SVG.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/nightly/report/page_parts.h"

enum { TILE_WIDTH = 480, TILE_HEIGHT = 180, LARGEST_CELL = 22, SMALLEST_MARK = 3, SEAMED_CELL = 5 };
enum { CHART_WIDTH = 1040, LABEL_WIDTH = 64, LANE_HEIGHT = 24, AXIS_HEIGHT = 20, LETTER_WIDTH = 8 };

static void print_seams(uint64_t count, double cell, double length, bool are_rows, FILE *out) {
    for (uint64_t i = 1; cell >= SEAMED_CELL && i < count; i++)
        fprintf(out, are_rows ? "M0 %.1fh%.1f" : "M%.1f 0v%.1f", (double)i * cell, length);
}

static short_text value_text(hex_value value) {
    short_text out = {"no write"};
    if (value.digits)
        snprintf(out.text, sizeof out.text, "0x%0*" PRIx64, (int)value.digits, value.bits);
    return out;
}

static void print_element(const differing_element *element, double width, double height,
                          FILE *out) {
    uint64_t row = element->row.value, column = element->column.value;
    fprintf(out, "<rect class=wrong x=%.1f y=%.1f width=%.1f height=%.1f>", (double)column * width,
            (double)row * height, fmax(width, SMALLEST_MARK), fmax(height, SMALLEST_MARK));
    print_markup(out, "<title>row %s, column %s: expected %s, actual %s</title></rect>",
                 count_text(row).text, count_text(column).text, value_text(element->expected).text,
                 value_text(element->actual).text);
}

void page_print_tile(const rtl_divergence *found, FILE *out) {
    uint64_t rows = found->tile ? found->tile->rows : 0, columns = rows ? found->tile->columns : 0;
    if (!columns || !found->elements.count)
        return;
    double cell_width = fmin(LARGEST_CELL, TILE_WIDTH / (double)columns),
           cell_height = fmin(LARGEST_CELL, TILE_HEIGHT / (double)rows),
           width = cell_width * (double)columns, height = cell_height * (double)rows;
    fprintf(out,
            "<figure><h3>Tile</h3><svg class=tile role=img aria-label='Wrong elements' "
            "width=%.0f viewBox='0 0 %.0f %.0f'><rect class=right width=%.1f height=%.1f />",
            width + SMALLEST_MARK, width + SMALLEST_MARK, height + SMALLEST_MARK, width, height);
    FOR_EACH (differing_element, each, found->elements)
        if (each->row.given) // Others lie outside the tile.
            print_element(each, cell_width, cell_height, out);
    fputs("<path class=seam d='M0 0", out);
    print_seams(rows, cell_height, width, true, out);
    print_seams(columns, cell_width, height, false, out);
    print_markup(out, "'/></svg><figcaption>%s &times; %s; %s wrong", count_text(rows).text,
                 count_text(columns).text, count_text(found->differing.value).text);
    if (found->elements.count < found->differing.value)
        print_markup(out, ", of which the first %s are drawn",
                     count_text(found->elements.count).text);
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

static bool is_drawn(const timeline_entry *entry) {
    return entry->unit && entry->start.given;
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

static chart measure(const instruction_timeline *timeline, const rtl_divergence *found) {
    chart frame = {.first_cycle = found ? found->cycle.value : UINT64_MAX,
                   .last_cycle = found ? found->cycle.value : 0};
    FOR_EACH (timeline_entry, entry, *timeline) {
        if (!is_drawn(entry))
            continue;
        add_lane(&frame, entry->unit);
        frame.first_cycle = smaller(frame.first_cycle, entry->start.value);
        frame.last_cycle = larger(frame.last_cycle, larger(entry->start.value, entry->done.value));
    }
    return frame;
}

static double x_of(const chart *frame, uint64_t cycle) {
    return LABEL_WIDTH + (CHART_WIDTH - LABEL_WIDTH) * (double)(cycle - frame->first_cycle) /
                             (double)(frame->last_cycle + 1 - frame->first_cycle);
}

static bool is_named(const timeline_entry *entry, const named_instruction *named) {
    return named->index.given && entry->instruction.index.value == named->index.value;
}

static const char *bar_class(const timeline_entry *entry, const rtl_divergence *found) {
    return found && is_named(entry, &found->blamed)                                   ? "wrong"
           : found && found->culprit && is_named(entry, &found->culprit->instruction) ? "culprit"
           : entry->retired                                                           ? "retired"
                                                                                      : "flying";
}

static void print_bar(const chart *frame, const timeline_entry *entry, const rtl_divergence *found,
                      FILE *out) {
    bool is_done = entry->done.given;
    double x = x_of(frame, entry->start.value),
           end = x_of(frame, (is_done ? entry->done.value : frame->last_cycle) + 1),
           width = fmax(end - x, SMALLEST_MARK);
    unsigned y = lane_of(frame, entry->unit) * LANE_HEIGHT;
    fprintf(out, "<rect class='seam %s' x=%.1f y=%u width=%.1f height=%d rx=3>",
            bar_class(entry, found), x, y + 2, width, LANE_HEIGHT - 6);
    print_markup(out, "<title>%s  %s\nissued %s, started %s, done %s</title></rect>",
                 count_text(entry->instruction.index.value).text, entry->instruction.text,
                 count_text(entry->issue.value).text, count_text(entry->start.value).text,
                 is_done ? count_text(entry->done.value).text : "not yet");
    if (entry->instruction.op &&
        width > (double)(LETTER_WIDTH * (strlen(entry->instruction.op) + 1))) {
        fprintf(out, "<text class=op x=%.1f y=%u>", x + 4, y + 15);
        print_markup(out, "%s</text>", entry->instruction.op);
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

void page_print_timeline(const instruction_timeline *timeline, const rtl_divergence *found,
                         FILE *out) {
    chart frame = measure(timeline, found);
    if (!frame.unit_count)
        return;
    unsigned height = frame.unit_count * LANE_HEIGHT;
    fprintf(out,
            "<figure><svg class=timeline role=img aria-label='Units against cycles' "
            "viewBox='0 0 %d %u'>",
            CHART_WIDTH, height + AXIS_HEIGHT);
    print_frame(&frame, out);
    FOR_EACH (timeline_entry, entry, *timeline)
        if (is_drawn(entry))
            print_bar(&frame, entry, found, out);
    if (found)
        fprintf(out, "<path class=marker d='M%.1f 0v%u'/>", x_of(&frame, found->cycle.value),
                height);
    fputs("</svg>", out);
    if (found)
        fputs("<figcaption>Blue: retired. Red: the divergent instruction and its cycle. Amber: its "
              "culprit. Grey: not retired. Point at a bar for its instruction.</figcaption>",
              out);
    fputs("</figure>\n", out);
}
