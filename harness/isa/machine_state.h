// A machine's insides: the layers of its model, and what the harness keeps for them.
#ifndef HARNESS_ISA_MACHINE_STATE_H
#define HARNESS_ISA_MACHINE_STATE_H

#include "harness/isa/isa.h"

typedef struct {
    lockstep_model model; // First, so that a model's handle leads back here.
    const lockstep_isa *code;
    machine *owner;
} layer;

typedef struct {
    size_t run;
    uint32_t pc;
    bool is_halted, is_over_limit;
    char rule[ISA_TEXT_BYTES];
    sparse_memory *spaces[ISA_MAX_SPACES]; // Those that the harness stores, once they are used.
} slice_machine;

struct machine {
    const isa *isa;
    layer core;           // The whole model: a set's own, or the one that it extends.
    layer extension;      // Its `code` is NULL if there is none.
    unsigned core_spaces; // How many, from the first, the core stores itself.
    bool is_plain;        // It is built in, so its steps need no guard and no check.
    bool has_stepped_base;
    char *error;
    effects undo; // The values that this step's lockstep_put calls replaced.
    bool is_stepping;
    space_extent extents[ISA_MAX_SPACES];
    unsigned slice_count;
    slice_machine slices[];
};

static inline machine *machine_of(const lockstep_model *model) {
    return ((const layer *)model)->owner;
}

static inline lockstep_model *layer_at(const layer *part, unsigned slice) {
    lockstep_model *model = (lockstep_model *)&part->model;
    model->slice = slice;
    model->run = part->owner->slices[slice].run;
    return model;
}

// Unless the model has failed; a crash makes it fail.
void machine_call(const machine *self, void (*call)(void *context), void *context);

// In spaces.c.
void spaces_reset(machine *self, unsigned slice);
void spaces_take_back(machine *self, unsigned slice);
void spaces_check_writes(machine *self, const effects *record, size_t first);

#endif
