#include "harness/case/model_run.h"

typedef struct {
    const test_case *source;
    const isa *set;
    machine *model;
    const model_run_options *options;
    size_t run;
    uint64_t indexes[ISA_MAX_SLICES];
    size_t host_writes_used[ISA_MAX_SLICES];
    effects record;
    model_outcome outcome; // MODEL_HALTED for as long as the run goes on.
} runner;

static bool goes_on(const runner *state) {
    return state->outcome.ending == MODEL_HALTED;
}

static void refuse(runner *state, model_ending ending, unsigned slice, uint32_t pc,
                   const char *rule) {
    model_outcome *outcome = &state->outcome;
    outcome->ending = ending;
    outcome->slice = slice;
    outcome->index = state->indexes[slice];
    outcome->pc = pc;
    snprintf(outcome->rule, sizeof outcome->rule, "%s", rule);
}

static void refuse_fault(runner *state, unsigned slice, uint32_t pc) {
    bool is_limit = machine_fault_is_limit(state->model, slice);
    refuse(state, is_limit ? MODEL_UNSUPPORTED : MODEL_FAULTED, slice, pc,
           machine_fault_rule(state->model, slice));
}

static bool apply_host_write(runner *state, unsigned slice) {
    const case_slice *inputs = &state->source->slices[slice];
    if (state->host_writes_used[slice] == inputs->host_write_count)
        return false;
    const lockstep_host_write *write = &inputs->host_writes[state->host_writes_used[slice]++];
    machine_write(state->model, slice, state->set->host_space, write->address, sizeof write->value,
                  &write->value);
    return true;
}

// Returns whether it is blocked. Any other outcome is noted in `state`.
static bool attempt(runner *state, unsigned slice, const instruction *next) {
    const model_run_options *options = state->options;
    const model_visitor *visitor = &options->visitor;
    model_step step = {state->model,
                       slice,
                       state->run,
                       state->indexes[slice],
                       next,
                       NULL,
                       state->host_writes_used[slice],
                       state->outcome.executed};
    if ((options->step_limit && state->outcome.executed == options->step_limit) ||
        (visitor->before && !visitor->before(visitor->context, &step))) {
        state->outcome.ending = MODEL_STOPPED;
        return false;
    }
    const char *lack = options->for_hardware ? machine_unsupported(state->model, slice) : NULL;
    effects_clear(&state->record);
    step_status status = machine_step(state->model, slice, visitor->after ? &state->record : NULL);
    // An instruction that is also illegal is reported as that.
    if (status == STEP_FAULT)
        refuse_fault(state, slice, next->pc);
    else if (lack)
        refuse(state, MODEL_UNSUPPORTED, slice, next->pc, lack);
    if (status != STEP_DONE || lack)
        return status == STEP_BLOCKED;

    state->indexes[slice]++;
    state->outcome.executed++;
    step.effects = &state->record;
    bool ends_step = next->role != ROLE_COLLECTIVE || slice + 1 == state->source->slice_count;
    if ((visitor->after && !visitor->after(visitor->context, &step)) ||
        (ends_step && state->outcome.executed >= number_or(options->length, UINT64_MAX)))
        state->outcome.ending = MODEL_STOPPED;
    return false;
}

// Returns whether the slice is now at a collective.
static bool run_to_collective(runner *state, unsigned slice, instruction *next) {
    while (goes_on(state)) {
        step_status status = machine_fetch(state->model, slice, next);
        if (status == STEP_FAULT)
            refuse_fault(state, slice, next->pc);
        if (status != STEP_DONE || next->role == ROLE_COLLECTIVE)
            return status == STEP_DONE;
        if (attempt(state, slice, next) && !apply_host_write(state, slice))
            refuse(state, MODEL_FAULTED, slice, next->pc,
                   "WAITW timeout: no host write is left to satisfy it");
    }
    return false;
}

// Returns whether it ended at a collective, so that another stretch follows.
static bool run_stretch(runner *state) {
    instruction next[ISA_MAX_SLICES];
    unsigned waiting = 0, slice_count = state->source->slice_count;
    for (unsigned slice = 0; slice < slice_count; slice++)
        waiting |= (unsigned)run_to_collective(state, slice, &next[slice]) << slice;
    for (unsigned slice = 0; slice < slice_count && goes_on(state); slice++)
        if (waiting >> slice & 1)
            attempt(state, slice, &next[slice]);
    return waiting && goes_on(state);
}

model_outcome model_run(const test_case *source, machine *model, const model_run_options *options) {
    machine *own = model ? NULL : (model = machine_create(source));
    runner state = {.source = source, .set = source->isa, .model = model, .options = options};
    if (!number_or(options->length, 1))
        state.outcome.ending = MODEL_STOPPED;
    for (; state.run < source->run_count && goes_on(&state); state.run++) {
        for (unsigned slice = 0; state.run && slice < source->slice_count; slice++)
            machine_start_run(model, slice, state.run);
        while (run_stretch(&state)) {
        }
    }
    if (machine_error(model))
        refuse(&state, MODEL_FAILED, state.outcome.slice, state.outcome.pc, machine_error(model));
    effects_free(&state.record);
    if (own)
        machine_destroy(own);
    return state.outcome;
}

model_outcome model_walk(const test_case *source, uint64_t length,
                         bool (*after)(void *context, const model_step *step), void *context) {
    return model_run(source, NULL,
                     &(model_run_options){.length = known_number(length),
                                          .for_hardware = true,
                                          .visitor = {.after = after, .context = context}});
}

typedef struct {
    executed_instruction wanted, *found;
    bool by_position, is_found;
} search;

static bool look(void *context, const model_step *step) {
    search *self = context;
    self->is_found = self->by_position
                         ? step->position == self->wanted.position
                         : step->slice == self->wanted.slice && step->index == self->wanted.index;
    *self->found = (executed_instruction){step->position, step->index, step->slice, step->run,
                                          *step->instruction};
    return !self->is_found;
}

bool model_find_index(const test_case *source, unsigned slice, uint64_t index,
                      executed_instruction *found) {
    // Bounds the search in case another slice never stops.
    enum { MOST_STEPS_ELSEWHERE = 1 << 24 };
    search self = {.wanted = {.slice = slice, .index = index}, .found = found};
    model_walk(source, (index + 1) * source->slice_count + MOST_STEPS_ELSEWHERE, look, &self);
    return self.is_found;
}

bool model_find_position(const test_case *source, uint64_t position, executed_instruction *found) {
    search self = {.wanted = {.position = position}, .found = found, .by_position = true};
    model_walk(source, position + 1, look, &self);
    return self.is_found;
}
