// Instructions as a result shows them.
#include "harness/checker/state.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

enum { SHOWN_BEFORE = 16, SHOWN_AFTER = 24 };

static json_t *cycle_if(bool happened, uint64_t cycle) {
    return happened ? json_integer((json_int_t)cycle) : json_null();
}

static json_t *describe_entry(const checker *self, const slice_state *slice,
                              const rob_entry *entry) {
    const timed_instruction *timed = &entry->timed;
    json_t *object =
        describe_instruction(self->isa, timed->index, entry->issued_pc, entry->issued_words);
    set_number(object, "slice", slice->number);
    set_text(object, "unit", entry->start_sequence ? self->isa->unit_names[timed->unit] : NULL);
    set_number(object, "issue", timed->issue_cycle);
    json_object_set_new(object, "start", cycle_if(entry->start_sequence, timed->start_cycle));
    json_object_set_new(object, "done", cycle_if(entry->done_sequence, timed->done_cycle));
    json_object_set_new(object, "retired",
                        json_boolean(timed->index < slice->head && entry->is_done));
    return object;
}

json_t *describe_timeline(const checker *self, const slice_state *slice, uint64_t around) {
    json_t *timeline = json_array();
    around = larger(smaller(around, slice->rob.end), slice->rob.first);
    uint64_t end = smaller(around + SHOWN_AFTER, slice->rob.end);
    for (uint64_t index = around - smaller(SHOWN_BEFORE, around - slice->rob.first); index < end;
         index++)
        json_array_append_new(timeline, describe_entry(self, slice, rob_at(&slice->rob, index)));
    return timeline;
}

json_t *checker_in_flight(const checker *self, unsigned slice_number) {
    const slice_state *slice = &self->slices[slice_number];
    json_t *list = json_array();
    for (uint64_t index = slice->head; index < slice->rob.end; index++) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        if (!entry->done_sequence && json_array_size(list) < SHOWN_BEFORE + SHOWN_AFTER)
            json_array_append_new(list, describe_entry(self, slice, entry));
    }
    return list;
}
