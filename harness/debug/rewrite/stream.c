#include "harness/debug/rewrite/stream.h"

typedef struct {
    unsigned slice_count;
    uint64_t length, position, collective_steps;
    stream_visit before, after;
    void *context;
} walk;

static bool visit_before(void *context, const model_step *step) {
    walk *self = context;
    return self->length && (!self->before || self->before(self->context, step, self->position));
}

static bool visit_after(void *context, const model_step *step) {
    walk *self = context;
    self->collective_steps += step->instruction->role == ROLE_COLLECTIVE;
    return self->after(self->context, step, self->position++) &&
           (self->position < self->length || self->collective_steps % self->slice_count);
}

model_outcome stream_walk(const test_case *source, machine *model, uint64_t length,
                          stream_visit before, stream_visit after, void *context) {
    walk self = {.slice_count = source->slice_count,
                 .length = length,
                 .before = before,
                 .after = after,
                 .context = context};
    return model_run(
        source, model,
        &(model_run_options){.for_hardware = true, .visitor = {visit_before, visit_after, &self}});
}

model_outcome stream_scan(const test_case *source, uint64_t length, stream_visit after,
                          void *context) {
    machine *model = machine_create(source);
    model_outcome outcome = stream_walk(source, model, length, NULL, after, context);
    machine_destroy(model);
    return outcome;
}

typedef struct {
    stream_place wanted, *found;
    bool by_position, is_found;
} search;

static bool look(void *context, const model_step *step, uint64_t position) {
    search *self = context;
    self->is_found = self->by_position
                         ? position == self->wanted.position
                         : step->slice == self->wanted.slice && step->index == self->wanted.index;
    *self->found =
        (stream_place){position, step->index, step->slice, step->run, *step->instruction};
    return !self->is_found;
}

bool stream_find_index(const test_case *source, unsigned slice, uint64_t index,
                       stream_place *found) {
    // Bounds the search in case another slice never stops.
    enum { MOST_STEPS_ELSEWHERE = 1 << 24 };
    search self = {.wanted = {.slice = slice, .index = index}, .found = found};
    stream_scan(source, (index + 1) * source->slice_count + MOST_STEPS_ELSEWHERE, look, &self);
    return self.is_found;
}

bool stream_find_position(const test_case *source, uint64_t position, stream_place *found) {
    search self = {.wanted = {.position = position}, .found = found, .by_position = true};
    stream_scan(source, position + 1, look, &self);
    return self.is_found;
}
