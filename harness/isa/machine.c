// Runs a model through the public interface, and stands in for the functions that it leaves out.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/isa/guard.h"
#include "harness/isa/machine_state.h"
#include "harness/isa/table.h"
#include "sim/support/alloc.h"

lockstep_status lockstep_illegal(lockstep_model *model, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(machine_of(model)->slices[model->slice].rule, ISA_TEXT_BYTES, format, arguments);
    va_end(arguments);
    return LOCKSTEP_ILLEGAL;
}

lockstep_status lockstep_failed(lockstep_model *model, const char *format, ...) {
    machine *self = machine_of(model);
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    va_end(arguments);
    if (!self->error)
        self->error = format_string(
            "%s: %s", self->isa->reference ? self->isa->reference : self->isa->name, text);
    free(text);
    return LOCKSTEP_FAILED;
}

const char *machine_error(const machine *self) {
    return self->error;
}

void machine_call(const machine *self, void (*call)(void *context), void *context) {
    failure why;
    if (!self->error && !guard_call(self->isa, call, context, &why) && !self->error)
        ((machine *)self)->error = copy_string(why.message);
}

lockstep_model *machine_handle(const machine *self, unsigned slice) {
    return layer_at(self->extension.code ? &self->extension : &self->core, slice);
}

// ---- Life ----

static void create_layer(void *context) {
    layer *part = context;
    if (part->code && part->code->create)
        part->model.state = part->code->create(&part->model);
}

static void destroy_layer(void *context) {
    layer *part = context;
    if (part->code && part->code->destroy)
        part->code->destroy(&part->model);
}

static void reset_layer(void *context) {
    layer *part = context;
    if (part->code && part->code->reset)
        part->code->reset(&part->model);
}

void machine_start_run(machine *self, unsigned slice, size_t run) {
    slice_machine *state = &self->slices[slice];
    state->run = run;
    state->pc = 0;
    state->is_halted = false;
    spaces_reset(self, slice);
    machine_call(self, reset_layer, layer_at(&self->core, slice));
    machine_call(self, reset_layer, layer_at(&self->extension, slice));
}

machine *machine_create(const lockstep_case *source) {
    const isa_config *config = lockstep_case_config(source);
    const isa *set = isa_of(config);
    unsigned slice_count = lockstep_case_slices(source);
    machine *self = allocate_zeroed(1, sizeof *self + slice_count * sizeof *self->slices);
    const isa *whole = set->base && !set->own->replaces_model ? set->base : set;
    self->isa = set;
    self->slice_count = slice_count;
    self->core = (layer){{.source = source, .config = config}, whole->own, self};
    self->extension = (layer){self->core.model, whole == set ? NULL : set->own, self};
    self->core_spaces = whole->own->read ? whole->space_count : 0;
    self->is_plain = set == isa_find(set->name);
    for (unsigned space = 0; space < set->space_count; space++)
        self->extents[space] = isa_extent(config, space);
    if (set->is_description)
        lockstep_failed(&self->core.model, "this model is not loaded; name it with --reference");
    if (set->is_guarded)
        guard_take_signals();
    machine_call(self, create_layer, &self->core);
    machine_call(self, create_layer, &self->extension);
    for (unsigned slice = 0; slice < slice_count; slice++)
        machine_start_run(self, slice, 0);
    return self;
}

// A model that has failed is still destroyed, if it was made, so that it can end a process.
void machine_destroy(machine *self) {
    if (!self)
        return;
    layer *layers[] = {&self->extension, &self->core};
    failure why;
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (!self->error || layers[i]->model.state)
            guard_call(self->isa, destroy_layer, layers[i], &why);
    for (unsigned slice = 0; slice < self->slice_count; slice++)
        for (unsigned space = 0; space < self->isa->space_count; space++)
            sparse_memory_destroy(self->slices[slice].spaces[space]);
    effects_free(&self->undo);
    free(self->error);
    free(self);
}

// ---- Fetching and stepping ----

// Points the handle at the next instruction, for a model whose pc the harness keeps.
static inline lockstep_status find_next(const machine *self, lockstep_model *model) {
    const slice_machine *state = &self->slices[model->slice];
    size_t count, width = self->isa->instruction_words;
    const uint32_t *words = lockstep_case_program(model->source, model->run, model->slice, &count);
    model->pc = state->pc;
    model->next_pc = state->pc + 1;
    if (state->pc * width < count && !state->is_halted) {
        model->words = words + state->pc * width;
        return LOCKSTEP_DONE;
    }
    if (self->isa->is_streamed || state->is_halted)
        return LOCKSTEP_HALTED;
    return lockstep_illegal(model,
                            "pc %u is past the end of the program's %zu instructions, with no HALT",
                            state->pc, count / width);
}

static inline lockstep_status fetch(const machine *self, unsigned slice, instruction *next) {
    lockstep_model *model = layer_at(&self->core, slice);
    if (self->core.code->fetch)
        return self->core.code->fetch(model, next);
    lockstep_status status = find_next(self, model);
    *next = (instruction){.pc = model->pc};
    if (status != LOCKSTEP_DONE)
        return status;
    for (unsigned i = 0; i < self->isa->instruction_words; i++)
        next->words[i] = model->words[i];
    if (!self->isa->is_streamed && isa_form(self->isa, next->words)->role == LOCKSTEP_ROLE_HALT)
        next->role = LOCKSTEP_ROLE_HALT;
    return LOCKSTEP_DONE;
}

static inline void advance(machine *self, const lockstep_model *model) {
    slice_machine *state = &self->slices[model->slice];
    state->pc = model->next_pc;
    state->is_halted =
        !self->isa->is_streamed && isa_form(self->isa, model->words)->role == LOCKSTEP_ROLE_HALT;
}

static inline lockstep_status step_core(machine *self, unsigned slice, effects *record) {
    lockstep_model *model = layer_at(&self->core, slice);
    const lockstep_isa *code = self->core.code;
    lockstep_status status = code->fetch ? LOCKSTEP_DONE : find_next(self, model);
    model->record = record;
    if (status == LOCKSTEP_DONE)
        status = code->step(model);
    model->record = NULL;
    if (status == LOCKSTEP_DONE && !code->fetch)
        advance(self, model);
    return status;
}

lockstep_status lockstep_step_base(lockstep_model *model) {
    machine *self = machine_of(model);
    if (model != &self->extension.model || !self->is_stepping || self->has_stepped_base)
        return lockstep_failed(model, "only an extension's step may call lockstep_step_base, once");
    self->has_stepped_base = true;
    return step_core(self, model->slice, model->record);
}

static lockstep_status step_extension(machine *self, unsigned slice, effects *record) {
    instruction next;
    lockstep_status status = fetch(self, slice, &next);
    if (status != LOCKSTEP_DONE)
        return status;
    lockstep_model *model = layer_at(&self->extension, slice);
    model->words = next.words;
    model->pc = next.pc;
    model->next_pc = next.pc + 1;
    model->record = record;
    self->has_stepped_base = false;
    status = self->extension.code->step(model);
    model->words = NULL;
    if (status != LOCKSTEP_DONE || self->has_stepped_base)
        return status;
    if (self->core.code->fetch)
        self->core.code->skip(&self->core.model);
    else
        self->slices[slice].pc++;
    return LOCKSTEP_DONE;
}

bool lockstep_is(const lockstep_model *model, const char *mnemonic) {
    const isa *set = machine_of(model)->isa;
    if (model->words && strcasecmp(isa_mnemonic(set, model->words), mnemonic) == 0)
        return true;
    if (!model->words || !form_named(set, mnemonic))
        lockstep_failed((lockstep_model *)model,
                        "the model asked for '%s', but its table has no "
                        "such instruction, or it is not in a step",
                        mnemonic);
    return false;
}

int64_t lockstep_operand_value(lockstep_model *model, const char *name) {
    const isa *set = machine_of(model)->isa;
    const lockstep_operand *operand =
        model->words ? operand_named(isa_form(set, model->words), name) : NULL;
    if (!operand) {
        lockstep_failed(model, "the model asked for the operand '%s', which this instruction lacks",
                        name);
        return 0;
    }
    uint64_t value = (uint64_t)operand_get(operand, model->words);
    if (!operand->base)
        return (int64_t)value;
    value += (uint64_t)lockstep_get(model, set->register_space,
                                    bit_field_get(model->words, operand->base));
    unsigned spare = 64U - set->spaces[set->register_space].value_bits;
    return operand->kind == LOCKSTEP_SIGNED ? (int64_t)(value << spare) >> spare
                                            : (int64_t)(value << spare >> spare);
}

// The arguments and the answer of a call that may be guarded.
typedef struct {
    machine *self;
    unsigned slice, space;
    uint32_t value;
    void *out;
    lockstep_status status;
    bool is_true;
    const char *text;
} question;

static void ask_fetch(void *context) {
    question *job = context;
    job->status = fetch(job->self, job->slice, job->out);
}

static void ask_step(void *context) {
    question *job = context;
    const lockstep_isa *extension = job->self->extension.code;
    job->status = (extension && extension->step ? step_extension : step_core)(job->self, job->slice,
                                                                              job->out);
}

static step_status unusual_status(machine *self, unsigned slice, lockstep_status status) {
    slice_machine *state = &self->slices[slice];
    if (status >= LOCKSTEP_FAILED)
        lockstep_failed(&self->core.model, "the model failed, with status %d", (int)status);
    if (!self->error && status <= LOCKSTEP_HALTED)
        return (step_status)status;
    if (!*state->rule)
        strcpy(state->rule, "the model refuses it");
    state->is_over_limit = !self->error && status == LOCKSTEP_TOO_LARGE;
    return STEP_FAULT;
}

step_status machine_fetch(machine *self, unsigned slice, instruction *next) {
    if (self->is_plain) {
        lockstep_status status = fetch(self, slice, next);
        return status == LOCKSTEP_DONE ? STEP_DONE : unusual_status(self, slice, status);
    }
    question job = {self, slice, .out = next};
    *next = (instruction){0};
    machine_call(self, ask_fetch, &job);
    if (next->loop_depth > LOCKSTEP_MAX_LOOP_DEPTH || next->role > LOCKSTEP_ROLE_HALT ||
        (next->role == LOCKSTEP_ROLE_HOST_WAIT && !self->core.code->describe_wait))
        lockstep_failed(&self->core.model, "its fetch gave an impossible role or loop depth");
    return unusual_status(self, slice, job.status);
}

static void name_instruction_in_error(machine *self, const instruction *next) {
    char text[ISA_TEXT_BYTES], *cause = self->error;
    isa_disassemble(self->isa, next->words, text);
    self->error = format_string("%s%sin %s, at pc %u", cause, strchr(cause, '\n') ? "\n" : "; ",
                                text, next->pc);
    free(cause);
}

static step_status step_checked(machine *self, unsigned slice, effects *record) {
    instruction next;
    step_status fetched = machine_fetch(self, slice, &next);
    if (fetched != STEP_DONE)
        return fetched;
    effects before = record ? *record : (effects){0};
    uint32_t last_count = before.write_count ? before.writes[before.write_count - 1].count : 0;
    question job = {self, slice, .out = record};
    effects_clear(&self->undo);
    *self->slices[slice].rule = 0;
    self->is_stepping = true;
    machine_call(self, ask_step, &job);
    self->is_stepping = false;
    self->core.model.record = self->extension.model.record = NULL;
    if (record)
        spaces_check_writes(self, record, before.write_count - (before.write_count > 0));
    bool may_block = next.role == LOCKSTEP_ROLE_COLLECTIVE || next.role == LOCKSTEP_ROLE_HOST_WAIT;
    if (job.status == LOCKSTEP_HALTED || (job.status == LOCKSTEP_BLOCKED && !may_block))
        lockstep_failed(&self->core.model, "its step said halted or blocked, where it cannot be");
    step_status status = unusual_status(self, slice, job.status);
    if (self->error)
        name_instruction_in_error(self, &next);
    if (status == STEP_DONE)
        return status;
    spaces_take_back(self, slice);
    if (record) {
        record->write_count = before.write_count;
        record->read_count = before.read_count;
        record->data_size = before.data_size;
        if (before.write_count)
            record->writes[before.write_count - 1].count = last_count;
    }
    return status;
}

step_status machine_step(machine *self, unsigned slice, effects *record) {
    if (!self->is_plain)
        return step_checked(self, slice, record);
    lockstep_status status = step_core(self, slice, record);
    return status == LOCKSTEP_DONE ? STEP_DONE : unusual_status(self, slice, status);
}

const char *machine_fault_rule(const machine *self, unsigned slice) {
    return self->error ? self->error : self->slices[slice].rule;
}

bool machine_fault_is_limit(const machine *self, unsigned slice) {
    return self->slices[slice].is_over_limit;
}

// ---- Questions about the next instruction ----

// NULL if there is none.
static lockstep_model *at_next(const question *job) {
    lockstep_model *model = layer_at(&job->self->core, job->slice);
    return job->self->core.code->fetch || find_next(job->self, model) == LOCKSTEP_DONE ? model
                                                                                       : NULL;
}

static void ask_unsupported(void *context) {
    question *job = context;
    lockstep_model *model = at_next(job);
    job->text = model ? job->self->core.code->unsupported(model) : NULL;
}

static void ask_tile(void *context) {
    question *job = context;
    lockstep_model *model = at_next(job);
    job->is_true = model && job->self->core.code->tile(model, job->space, job->out);
}

static void ask_wait(void *context) {
    question *job = context;
    lockstep_model *model = at_next(job);
    const lockstep_isa *code = job->self->core.code;
    job->is_true = model && (job->out ? code->describe_wait(model, job->out)
                                      : code->wait_accepts(model, job->value));
}

const char *machine_unsupported(const machine *self, unsigned slice) {
    if (!self->core.code->unsupported)
        return NULL;
    if (self->is_plain && self->core.code->fetch)
        return self->core.code->unsupported(layer_at(&self->core, slice));
    question job = {.self = (machine *)self, .slice = slice};
    machine_call(self, ask_unsupported, &job);
    return job.text;
}

bool machine_tile(const machine *self, unsigned slice, unsigned space, tile_shape *shape) {
    question job = {(machine *)self, slice, space, .out = shape};
    if (self->core.code->tile)
        machine_call(self, ask_tile, &job);
    return job.is_true;
}

bool machine_describe_wait(const machine *self, unsigned slice, host_wait *wait) {
    question job = {(machine *)self, slice, .out = wait};
    if (self->core.code->describe_wait)
        machine_call(self, ask_wait, &job);
    return job.is_true;
}

bool machine_wait_accepts(const machine *self, unsigned slice, uint32_t value) {
    question job = {(machine *)self, slice, .value = value};
    if (self->core.code->wait_accepts)
        machine_call(self, ask_wait, &job);
    return job.is_true;
}
