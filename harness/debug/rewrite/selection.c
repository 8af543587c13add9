#include "harness/debug/rewrite/selection.h"

#include "harness/debug/rewrite/element_map.h"
#include "harness/debug/rewrite/stream.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

typedef struct {
    const test_case *source;
    selection chosen;
    element_map writers; // One more than the position of each element's last writer.
    uint64_t collective_steps;
} closure;

static bool must_be_computed(const isa *set, unsigned space) {
    return set->spaces[space].is_stored && space != set->host_space &&
           space != set->register_space && space != set->scratchpad_space;
}

// The slices complete a collective one after the other, so its steps are neighbours in the stream.
static void keep_whole_collective(closure *self, uint64_t position) {
    unsigned slice_count = self->source->slice_count;
    if (++self->collective_steps % slice_count)
        return;
    bool *steps = &self->chosen.is_kept[position + 1 - slice_count], any = false;
    for (unsigned i = 0; i < slice_count; i++)
        any |= steps[i];
    for (unsigned i = 0; i < slice_count; i++)
        steps[i] = any;
}

static void keep_writers(closure *self, element_range range) {
    for (uint64_t i = 0; i < range.count; i++) {
        uint32_t writer =
            element_map_get(&self->writers, range.slice, range.space, range.address + i);
        if (writer)
            self->chosen.is_kept[writer - 1] = true;
    }
}

static bool close_over(void *context, const model_step *step, uint64_t position) {
    closure *self = context;
    const isa *set = self->source->isa;
    if (step->instruction->role == ROLE_COLLECTIVE)
        keep_whole_collective(self, position);
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        if (self->chosen.is_kept[position] && must_be_computed(set, range.space))
            keep_writers(self, range);
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        if (must_be_computed(set, range.space))
            element_map_fill(&self->writers, range, (uint32_t)position + 1);
    return true;
}

selection selection_for(const test_case *source, excerpt_plan plan) {
    uint64_t end = larger(plan.end, plan.also + 1);
    closure self = {.source = source,
                    .chosen.is_kept = allocate_zeroed(end + source->slice_count, sizeof(bool)),
                    .writers.is_wide = true};
    for (uint64_t position = plan.first; position < plan.end; position++)
        self.chosen.is_kept[position] = true;
    self.chosen.is_kept[plan.also] = true;
    self.chosen.end = stream_scan(source, end, close_over, &self).executed;
    element_map_clear(&self.writers);
    return self.chosen;
}
