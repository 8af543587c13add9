#include "harness/debug/explain/parts.h"

#include <inttypes.h>
#include <string.h>

enum { WIDTH = 56, NEIGHBOURS = 6, MARGIN_CYCLES = 24 };

typedef struct {
    const rtl_divergence *divergence;
    uint64_t cycle;       // Of the divergence.
    uint64_t first, last; // Cycles drawn.
    uint64_t cycles_per_mark;
} chart;

static bool names_the_same(const named_instruction *named, const timeline_entry *entry) {
    return named->index.given && named->index.value == entry->instruction.index.value;
}

static bool is_culprit(const chart *self, const timeline_entry *entry) {
    return self->divergence->culprit &&
           names_the_same(&self->divergence->culprit->instruction, entry);
}

static bool is_on_blamed_slice(const chart *self, const timeline_entry *entry) {
    return entry->slice == self->divergence->slice;
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return larger(a, b) - smaller(a, b);
}

static uint64_t last_cycle_of(const chart *self, const timeline_entry *entry) {
    return number_or(entry->done, self->last);
}

// The neighbours in program order, and whatever else ran when it went wrong.
static bool is_drawn(const chart *self, const timeline_entry *entry) {
    if (!is_on_blamed_slice(self, entry) || entry->issue.value > self->last ||
        last_cycle_of(self, entry) < self->first)
        return false;
    bool was_running = entry->start.given && entry->start.value <= self->cycle &&
                       last_cycle_of(self, entry) >= self->cycle;
    return was_running || !self->divergence->blamed.index.given || is_culprit(self, entry) ||
           distance(entry->instruction.index.value, self->divergence->blamed.index.value) <=
               NEIGHBOURS;
}

// The blamed instruction and any culprit take the middle half.
static chart frame(const rtl_divergence *divergence) {
    chart self = {.divergence = divergence, .cycle = divergence->cycle.value & INT64_MAX};
    self.first = self.last = self.cycle;
    const instruction_timeline *timeline = &divergence->timeline;
    for (size_t i = 0; i < timeline->count; i++) {
        const timeline_entry *entry = &timeline->items[i];
        if (is_on_blamed_slice(&self, entry) &&
            (names_the_same(&divergence->blamed, entry) || is_culprit(&self, entry))) {
            self.first = smaller(self.first, number_or(entry->start, entry->issue.value));
            self.last = larger(self.last, entry->done.value & INT64_MAX);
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

static char *draw_entry(const chart *self, const timeline_entry *entry, const char *label) {
    char bar[WIDTH + 1] = "";
    paint(self, bar, self->first, self->last, ' ');
    uint64_t end = last_cycle_of(self, entry);
    paint(self, bar, entry->issue.value, end, '.');
    if (entry->start.given || entry->done.given)
        paint(self, bar, number_or(entry->start, end), end, '=');
    bool is_blamed = names_the_same(&self->divergence->blamed, entry);
    if (is_blamed)
        paint(self, bar, self->cycle, self->cycle, 'X');
    return format_string("%-10s %7" PRIu64 " %-11s |%s|%s", label, entry->instruction.index.value,
                         text_or_empty(entry->instruction.op), bar,
                         is_blamed                 ? " blamed"
                         : is_culprit(self, entry) ? " culprit"
                                                   : "");
}

static char *draw_axis(const chart *self) {
    int width = (int)((self->last - self->first) / self->cycles_per_mark) + 1;
    return format_string("%30s  %-*" PRIu64 " %*" PRIu64, "cycle", width / 2, self->first,
                         width - width / 2 - 1, self->last);
}

static void draw_group(const chart *self, const char *unit, bool is_waiting, const char *label,
                       string_list *lines) {
    const instruction_timeline *timeline = &self->divergence->timeline;
    for (size_t i = 0; i < timeline->count; i++) {
        const timeline_entry *entry = &timeline->items[i];
        if (strcmp(text_or_empty(entry->unit), unit) == 0 && is_drawn(self, entry) &&
            is_waiting == (!entry->start.given && !entry->done.given)) {
            if (!lines->count)
                strings_take(lines, draw_axis(self));
            strings_take(lines, draw_entry(self, entry, label));
            label = "";
        }
    }
}

string_list unit_chart(const isa *set, const rtl_divergence *divergence) {
    chart self = frame(divergence);
    string_list lines = {0};
    for (unsigned unit = 0; unit < set->unit_count; unit++)
        draw_group(&self, set->unit_names[unit], false, set->unit_names[unit], &lines);
    draw_group(&self, "", false, "no unit", &lines);
    draw_group(&self, "", true, "unstarted", &lines);
    return lines;
}
