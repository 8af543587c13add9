#include "harness/blame/blame.h"

#include "harness/blame/culprit.h"

enum { SHOWN_BEFORE = 16, SHOWN_AFTER = 24 };

static void add_to_timeline(instruction_timeline *timeline, const checker *self,
                            const checked_slice *slice, const rob_entry *entry) {
    const timed_instruction *timed = &entry->timed;
    *(timeline_entry *)LIST_ADD(timeline) = (timeline_entry){
        .instruction =
            name_instruction(self->isa, timed->index, entry->issued_pc, entry->issued_words),
        .slice = slice->number,
        .unit = entry->start_sequence ? copy_string(self->isa->unit_names[timed->unit]) : NULL,
        .issue = known_number(timed->issue_cycle),
        .start = entry->start_sequence ? known_number(timed->start_cycle) : (optional_number){0},
        .done = entry->done_sequence ? known_number(timed->done_cycle) : (optional_number){0},
        .retired = timed->index < slice->head && entry->is_done};
}

static void add_timelines(const checker *self, instruction_timeline *timeline) {
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++) {
        uint64_t blamed = slice->divergence.index;
        bool is_in_flight =
            slice == self->blamed && blamed >= slice->head && blamed < slice->executed;
        uint64_t around = is_in_flight ? blamed : slice->head;
        uint64_t end = smaller(around + SHOWN_AFTER, slice->rob.end);
        for (uint64_t index = around - smaller(SHOWN_BEFORE, around - slice->rob.first);
             index < end; index++)
            add_to_timeline(timeline, self, slice, rob_at(&slice->rob, index));
    }
}

instruction_timeline blame_in_flight(const checker *self, unsigned slice_number) {
    const checked_slice *slice = &self->slices[slice_number];
    instruction_timeline timeline = {0};
    for (uint64_t index = slice->head; index < slice->rob.end; index++) {
        const rob_entry *entry = rob_at(&slice->rob, index);
        if (!entry->done_sequence && timeline.count < SHOWN_BEFORE + SHOWN_AFTER)
            add_to_timeline(&timeline, self, slice, entry);
    }
    return timeline;
}

static void add_account(const checker *self, run_result *result) {
    const run_account *account = &self->account;
    result->retired = account->retired;
    result->cycles = self->cycle;
    result->out_of_order = account->out_of_order;
    result->audited = account->audited;
    result->rewrites = account->rewrites;
    result->dropped = account->dropped;
    result->excused = account->excused;
    result->quiet_cycles = account->quiet_cycles;
    unsigned observed = ~0u;
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        observed &= slice->observed_spaces;
    for (unsigned space = 0; space < self->isa->space_count; space++) {
        counts_add(&result->compared, self->isa->spaces[space].name, account->compared[space]);
        if (!(observed >> space & 1))
            strings_add(&result->unseen, self->isa->spaces[space].event_name);
        if (!(observed >> space & 1) && !is_mode(self->source, space))
            strings_add(&result->unseen_notable, self->isa->spaces[space].event_name);
    }
}

run_result *blame_result(checker *self) {
    checker_conclude(self);
    run_result *result = result_new(self->verdict, self->source);
    add_account(self, result);
    if (self->verdict == VERDICT_DIVERGED) {
        result->divergence = describe_divergence(self);
        add_timelines(self, &result->divergence->timeline);
    } else if (self->verdict == VERDICT_ILLEGAL || self->verdict == VERDICT_UNSUPPORTED) {
        result_fault(result, self->blamed->number, self->fault_index, self->fault_pc, self->reason);
    } else if (self->reason) {
        result_explain(result, "%s", self->reason);
    }
    const checker_observer *observer = &self->options.observer;
    if (observer->on_result) {
        result->others = result->others ? result->others : json_object();
        observer->on_result(observer->context, result->others);
    }
    return result;
}
