// The contents of a machine's spaces, whether the model or the harness stores them.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/isa/machine_state.h"
#include "sim/support/alloc.h"

enum { MERGED_READS = 4 };

static bool is_inside(const machine *self, unsigned space, uint64_t address, size_t count) {
    if (space >= self->isa->space_count)
        return false;
    space_extent extent = self->extents[space];
    bool has_rows = self->isa->spaces[space].has_rows;
    uint64_t column = has_rows ? (uint32_t)address : address;
    return (!has_rows || address >> 32 < extent.rows) && column <= extent.columns &&
           count <= extent.columns - column;
}

static sparse_memory *storage(const machine *self, unsigned slice, unsigned space) {
    sparse_memory **memory = (sparse_memory **)&self->slices[slice].spaces[space];
    if (!*memory)
        *memory = sparse_memory_create(space == self->isa->host_space
                                           ? lockstep_case_dram(self->core.model.source, slice)
                                           : NULL);
    return *memory;
}

typedef struct {
    const machine *self;
    unsigned slice, space;
    uint64_t address;
    size_t count;
    void *into;       // For a read.
    const void *from; // For a write.
    bool is_done;
} transfer;

static void ask_core(void *context) {
    transfer *job = context;
    const layer *core = &job->self->core;
    lockstep_model *model = layer_at(core, job->slice);
    job->is_done = job->into
                       ? core->code->read(model, job->space, job->address, job->count, job->into)
                       : core->code->write(model, job->space, job->address, job->count, job->from);
}

static bool move(transfer job) {
    const machine *self = job.self;
    if (job.space < self->core_spaces) {
        machine_call(self, ask_core, &job);
        return job.is_done && !self->error;
    }
    if (self->error || !is_inside(self, job.space, job.address, job.count) ||
        !self->isa->spaces[job.space].is_stored)
        return false;
    const isa_space *shape = &self->isa->spaces[job.space];
    uint64_t first = shape->has_rows ? (job.address >> 32) * self->extents[job.space].columns +
                                           (uint32_t)job.address
                                     : job.address;
    sparse_memory *memory = storage(self, job.slice, job.space);
    size_t bytes = shape->element_bytes;
    if (job.into)
        sparse_memory_read(memory, first * bytes, job.into, job.count * bytes);
    else
        sparse_memory_write(memory, first * bytes, job.from, job.count * bytes);
    return true;
}

bool machine_read(const machine *self, unsigned slice, unsigned space, uint64_t address,
                  size_t count, void *values) {
    if (self->is_plain)
        return self->core.code->read(layer_at(&self->core, slice), space, address, count, values);
    return move((transfer){self, slice, space, address, count, .into = values});
}

bool machine_write(machine *self, unsigned slice, unsigned space, uint64_t address, size_t count,
                   const void *values) {
    transfer job = {self, slice, space, address, count, .from = values};
    bool is_done = move(job);
    if (is_done && !self->core.code->read && self->core.code->write)
        machine_call(self, ask_core, &job);
    return is_done;
}

typedef struct {
    lockstep_model *model;
    const sparse_memory *memory;
} dram_question;

static void ask_dram(void *context) {
    dram_question *job = context;
    job->memory = ((layer *)job->model)->code->dram(job->model);
}

const sparse_memory *machine_dram(const machine *self, unsigned slice) {
    unsigned space = self->isa->host_space;
    dram_question job = {layer_at(&self->core, slice), NULL};
    if (space < self->core_spaces)
        machine_call(self, ask_dram, &job);
    return job.memory || space == ISA_NO_SPACE ? job.memory : storage(self, slice, space);
}

void spaces_reset(machine *self, unsigned slice) {
    for (unsigned space = self->core_spaces; space < self->isa->space_count; space++) {
        lockstep_space_use use = self->isa->public.spaces[space].use;
        if (use == LOCKSTEP_STATE || use == LOCKSTEP_REGISTERS) {
            sparse_memory_destroy(self->slices[slice].spaces[space]);
            self->slices[slice].spaces[space] = NULL;
        }
    }
}

void spaces_take_back(machine *self, unsigned slice) {
    for (size_t i = self->undo.write_count; i--;) {
        const effects_write *old = &self->undo.writes[i];
        move((transfer){self, slice, old->space, old->address, old->count,
                        .from = self->undo.data + old->offset});
    }
}

static bool check_inside(lockstep_model *model, const char *verb, unsigned space, uint64_t address,
                         size_t count) {
    const machine *self = machine_of(model);
    if (is_inside(self, space, address, count) && count <= UINT32_MAX)
        return true;
    if (space >= self->isa->space_count)
        lockstep_failed(model, "the model %s space %u, but its spaces are 0 to %u", verb, space,
                        self->isa->space_count - 1);
    else
        lockstep_failed(model,
                        "the model %s outside its space '%s': %zu element%s at address %" PRId64
                        ", where it has %" PRIu64 "%s",
                        verb, self->isa->spaces[space].event_name, count, count == 1 ? "" : "s",
                        (int64_t)address, self->extents[space].columns,
                        self->isa->spaces[space].has_rows ? " in each row" : "");
    return false;
}

void spaces_check_writes(machine *self, const effects *record, size_t first) {
    lockstep_model *model = &self->core.model;
    for (size_t i = first; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        if (check_inside(model, "wrote", write->space, write->address, write->count) &&
            write->element_bytes != self->isa->spaces[write->space].element_bytes)
            lockstep_failed(model, "the model wrote elements of the wrong size to '%s'",
                            self->isa->spaces[write->space].event_name);
    }
}

// A model that reads element by element would otherwise leave a region for each.
static void note_read(effects *record, unsigned space, uint64_t address, size_t count) {
    for (size_t back = 1; record && back <= MERGED_READS && back <= record->read_count; back++) {
        effects_region *earlier = &record->reads[record->read_count - back];
        if (earlier->space != space || earlier->rows != 1 || address < earlier->address ||
            address - earlier->address > earlier->count)
            continue;
        if (address - earlier->address + count > earlier->count)
            earlier->count = address - earlier->address + count;
        return;
    }
    effects_add_read(record, (effects_region){address, 0, count, 1, (uint8_t)space});
}

void lockstep_get_elements(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                           void *values) {
    const machine *self = machine_of(model);
    if (!check_inside(model, "read", space, address, count))
        return;
    if (move((transfer){self, model->slice, space, address, count, .into = values}))
        note_read(model->record, space, address, count);
    else
        lockstep_failed(model, "the model read '%s', which is not stored",
                        self->isa->spaces[space].event_name);
}

static void keep_for_undo(machine *self, transfer written) {
    size_t bytes = self->isa->spaces[written.space].element_bytes;
    uint64_t few[8];
    written.into = written.count <= COUNT_OF(few) ? few : allocate_zeroed(written.count, bytes);
    if (move(written))
        effects_add_write(&self->undo, written.space, (unsigned)bytes, written.address,
                          written.into, (uint32_t)written.count);
    if (written.into != few)
        free(written.into);
}

void lockstep_put_elements(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                           const void *values, effects_timing timing) {
    machine *self = machine_of(model);
    if (!check_inside(model, "wrote", space, address, count))
        return;
    const isa_space *shape = &self->isa->spaces[space];
    transfer job = {self, model->slice, space, address, count, .from = values};
    if (shape->is_stored && self->is_stepping)
        keep_for_undo(self, job);
    if (shape->is_stored)
        move(job);
    effects_add_timed_write(model->record, space, shape->element_bytes, address, values,
                            (uint32_t)count, timing);
}

static int64_t cut_to_bits(const machine *self, unsigned space, uint64_t value) {
    if (space >= self->isa->space_count)
        return 0;
    const isa_space *shape = &self->isa->spaces[space];
    unsigned spare = 64U - shape->value_bits;
    return shape->format == VALUE_SIGNED ? (int64_t)(value << spare) >> spare
                                         : (int64_t)(value << spare >> spare);
}

int64_t lockstep_get(lockstep_model *model, unsigned space, uint64_t address) {
    uint64_t value = 0;
    lockstep_get_elements(model, space, address, 1, &value);
    return cut_to_bits(machine_of(model), space, value);
}

void lockstep_put(lockstep_model *model, unsigned space, uint64_t address, int64_t value) {
    value = cut_to_bits(machine_of(model), space, (uint64_t)value);
    lockstep_put_elements(model, space, address, 1, &value, WRITE_NOW);
}
