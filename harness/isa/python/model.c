// A user's model in a Python file.
#include <string.h>

#include "harness/isa/python/remote.h"

// A round trip costs more than most instructions, so Python is offered those that follow as well.
enum { MOST_AHEAD = 256 };

static bool has(const lockstep_isa *definition, const char *method) {
    const remote_reference *reference = definition->context;
    return json_is_true(json_object_get(reference->description, method));
}

static void request_steps(lockstep_model *model, size_t count) {
    remote_slice *slice = remote_slice_of(model);
    uint32_t head[] = {model->pc, slice->is_stale};
    size_t size = count * model->config->isa->instruction_words * sizeof *model->words;
    uint8_t *payload = remote_post(model, REQUEST_STEP, sizeof head + size);
    memcpy(mempcpy(payload, head, sizeof head), model->words, size);
    slice->is_stale = false;
}

static size_t instructions_ahead(const lockstep_model *model) {
    const isa *set = isa_of(model->config);
    size_t words, width = set->instruction_words, count = 1;
    lockstep_case_program(model->source, model->run, model->slice, &words);
    while (count < MOST_AHEAD && model->pc + count < words / width &&
           (set->is_streamed ||
            isa_form(set, model->words + (count - 1) * width)->role != LOCKSTEP_ROLE_HALT))
        count++;
    return count;
}

static lockstep_status step(lockstep_model *model) {
    remote_slice *slice = remote_slice_of(model);
    if (slice->taken == slice->answer.size)
        request_steps(model, instructions_ahead(model));
    lockstep_status status = remote_apply(model);
    model->next_pc = (uint32_t)slice->next_pc;
    return status;
}

// The built-in model runs between two of these, so Python can keep nothing and cannot run ahead.
static lockstep_status step_extension(lockstep_model *model) {
    remote_slice_of(model)->is_stale = true;
    request_steps(model, 1);
    return remote_apply(model);
}

static lockstep_status step_own_forms(lockstep_model *model) {
    const isa *set = isa_of(model->config);
    for (const lockstep_form *form = set->forms; form < set->forms + set->own_form_count; form++)
        if ((*model->words & form->mask) == form->pattern)
            return step_extension(model);
    return lockstep_step_base(model);
}

static void invalidate(const lockstep_model *model) {
    remote_slice *slice = remote_slice_of(model);
    slice->taken = slice->answer.size;
    slice->is_stale = true;
}

static bool note_write(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                       const void *values) {
    (void)space, (void)address, (void)count, (void)values;
    invalidate(model);
    return true;
}

static void reset(lockstep_model *model) {
    invalidate(model);
    if (has(model->config->isa, "has_reset")) {
        remote_post(model, REQUEST_RESET, 0);
        remote_apply(model);
    }
}

const lockstep_isa *python_model_load(const char *path, string_list *files, failure *why) {
    remote_reference *reference = remote_load(path, files, why);
    if (!reference)
        return NULL;
    lockstep_isa *definition = &reference->definition;
    definition->reset = reset;
    if (definition->extends) {
        definition->step = has(definition, "has_step") ? step_extension : step_own_forms;
    } else {
        definition->step = step;
        definition->write = note_write;
    }
    return definition;
}
