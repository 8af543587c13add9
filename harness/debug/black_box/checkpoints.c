#include "harness/debug/black_box/search.h"

#include "harness/debug/element_map.h"

typedef struct {
    const test_case *source;
    element_map unseen; // Written since the last checkpoint.
    checkpoints found;
} planner;

static void add_checkpoint(checkpoints *found, uint64_t length) {
    found->lengths =
        reserve_array(found->lengths, &found->capacity, found->count + 1, sizeof length);
    found->lengths[found->count++] = length;
}

static bool is_visible(const isa *set, unsigned space) {
    return space == set->host_space || space == set->scratchpad_space;
}

static bool hides_a_value(const planner *self, const model_step *step) {
    element_range range;
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        for (uint64_t i = 0; is_visible(self->source->isa, range.space) && i < range.count; i++)
            if (element_map_get(&self->unseen, range.slice, range.space, range.address + i))
                return true;
    return false;
}

static bool plan_step(void *context, const model_step *step) {
    planner *self = context;
    // A prefix cannot end between the slices' steps of one collective.
    uint64_t length =
        step->position - (step->instruction->role == ROLE_COLLECTIVE ? step->slice : 0);
    if (hides_a_value(self, step)) {
        if (!self->found.count || self->found.lengths[self->found.count - 1] < length)
            add_checkpoint(&self->found, length);
        if (length == step->position)
            element_map_clear(&self->unseen);
    }
    element_range range;
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        if (is_visible(self->source->isa, range.space))
            element_map_fill(&self->unseen, range, 1);
    return true;
}

static bool look_for_choice(void *context, const model_step *step) {
    planner *self = context;
    const isa *set = self->source->isa;
    const case_slice *slice = &self->source->slices[step->slice];
    host_wait wait;
    uint32_t value;
    if (step->instruction->role != ROLE_HOST_WAIT ||
        !machine_describe_wait(step->model, step->slice, &wait) ||
        !machine_read(step->model, step->slice, set->host_space, wait.address, sizeof value,
                      &value) ||
        !machine_wait_accepts(step->model, step->slice, value))
        return true;
    for (size_t i = step->host_writes_applied; i < slice->host_write_count; i++) {
        lockstep_host_write later = slice->host_writes[i];
        if (later.address == wait.address && later.value != value &&
            machine_wait_accepts(step->model, step->slice, later.value))
            self->found.certain_length = smaller(self->found.certain_length, step->position);
    }
    return true;
}

checkpoints checkpoints_of(const test_case *source, uint64_t step_limit) {
    planner self = {.source = source, .found.certain_length = UINT64_MAX};
    self.found.outcome =
        model_run(source, NULL,
                  &(model_run_options){.length = known_number(step_limit),
                                       .for_hardware = true,
                                       .visitor = {look_for_choice, plan_step, &self}});
    element_map_clear(&self.unseen);
    add_checkpoint(&self.found, self.found.outcome.executed);
    self.found.certain_length = smaller(self.found.certain_length, self.found.outcome.executed);
    return self.found;
}
