#include "harness/debug/explain/unit_chart.h"

#include <inttypes.h>
#include <string.h>

#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

enum { WIDTH = 56, NEIGHBOURS = 6, MARGIN_CYCLES = 24 };

typedef struct {
    const json_t *divergence;
    uint64_t cycle;       // Of the divergence.
    uint64_t first, last; // Cycles drawn.
    uint64_t cycles_per_mark;
} chart;

static bool names_the_same(const json_t *described, const json_t *entry) {
    return has_field(described, "index") &&
           get_number(described, "index") == get_number(entry, "index");
}

static bool is_on_blamed_slice(const chart *self, const json_t *entry) {
    return get_number(entry, "slice") == get_number(self->divergence, "slice");
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return larger(a, b) - smaller(a, b);
}

static uint64_t last_cycle_of(const chart *self, const json_t *entry) {
    return has_field(entry, "done") ? get_number(entry, "done") : self->last;
}

// The neighbours in program order, and whatever else ran when it went wrong.
static bool is_drawn(const chart *self, const json_t *entry) {
    if (!is_on_blamed_slice(self, entry) || get_number(entry, "issue") > self->last ||
        last_cycle_of(self, entry) < self->first)
        return false;
    bool was_running = has_field(entry, "start") && get_number(entry, "start") <= self->cycle &&
                       last_cycle_of(self, entry) >= self->cycle;
    return was_running || !has_field(self->divergence, "index") ||
           names_the_same(json_object_get(self->divergence, "culprit"), entry) ||
           distance(get_number(entry, "index"), get_number(self->divergence, "index")) <=
               NEIGHBOURS;
}

// The blamed instruction and any culprit take the middle half.
static chart frame(const json_t *divergence) {
    chart self = {.divergence = divergence, .cycle = get_number(divergence, "cycle") & INT64_MAX};
    self.first = self.last = self.cycle;
    const json_t *timeline = json_object_get(divergence, "timeline");
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *entry = json_array_get(timeline, i);
        if (is_on_blamed_slice(&self, entry) &&
            (names_the_same(divergence, entry) ||
             names_the_same(json_object_get(divergence, "culprit"), entry))) {
            self.first = smaller(self.first,
                                 get_number(entry, has_field(entry, "start") ? "start" : "issue"));
            self.last = larger(self.last, get_number(entry, "done") & INT64_MAX);
        }
    }
    uint64_t margin = larger((self.last - self.first) / 2, MARGIN_CYCLES);
    self.first -= smaller(self.first, margin);
    self.last += margin;
    self.cycles_per_mark = (self.last - self.first) / WIDTH + 1;
    return self;
}

static void paint(const chart *self, char *bar, uint64_t from, uint64_t to, char mark) {
    if (from > self->last || to < self->first || from > to)
        return;
    uint64_t first = (larger(from, self->first) - self->first) / self->cycles_per_mark;
    uint64_t last = (smaller(to, self->last) - self->first) / self->cycles_per_mark;
    memset(bar + first, mark, last - first + 1);
}

static json_t *draw_entry(const chart *self, const json_t *entry, const char *label) {
    char bar[WIDTH + 1] = "";
    paint(self, bar, self->first, self->last, ' ');
    uint64_t end = last_cycle_of(self, entry);
    paint(self, bar, get_number(entry, "issue"), end, '.');
    if (has_field(entry, "start") || has_field(entry, "done"))
        paint(self, bar, has_field(entry, "start") ? get_number(entry, "start") : end, end, '=');
    bool is_blamed = names_the_same(self->divergence, entry);
    if (is_blamed)
        paint(self, bar, self->cycle, self->cycle, 'X');
    bool is_culprit = names_the_same(json_object_get(self->divergence, "culprit"), entry);
    return json_sprintf("%-10s %7" PRIu64 " %-11s |%s|%s", label, get_number(entry, "index"),
                        get_text(entry, "op"), bar,
                        is_blamed    ? " blamed"
                        : is_culprit ? " culprit"
                                     : "");
}

static json_t *draw_axis(const chart *self) {
    int width = (int)((self->last - self->first) / self->cycles_per_mark) + 1;
    return json_sprintf("%30s  %-*" PRIu64 " %*" PRIu64, "cycle", width / 2, self->first,
                        width - width / 2 - 1, self->last);
}

static void draw_group(const chart *self, const char *unit, bool is_waiting, const char *label,
                       json_t *lines) {
    const json_t *timeline = json_object_get(self->divergence, "timeline");
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *entry = json_array_get(timeline, i);
        if (strcmp(get_text(entry, "unit"), unit) == 0 && is_drawn(self, entry) &&
            is_waiting == (!has_field(entry, "start") && !has_field(entry, "done"))) {
            json_array_append_new(lines, draw_entry(self, entry, label));
            label = "";
        }
    }
}

json_t *unit_chart(const isa *set, const json_t *divergence) {
    chart self = frame(divergence);
    json_t *lines = json_array();
    for (unsigned unit = 0; unit < set->unit_count; unit++)
        draw_group(&self, set->unit_names[unit], false, set->unit_names[unit], lines);
    draw_group(&self, "", false, "no unit", lines);
    draw_group(&self, "", true, "unstarted", lines);
    if (json_array_size(lines))
        json_array_insert_new(lines, 0, draw_axis(&self));
    return lines;
}
