// Runs a case on the model alone.
#ifndef HARNESS_CASE_MODEL_RUN_H
#define HARNESS_CASE_MODEL_RUN_H

#include "harness/case/case.h"
#include "harness/support/numbers.h"

typedef struct {
    machine *model;
    unsigned slice;
    size_t run;
    uint64_t index;
    const instruction *instruction;
    const effects *effects;     // NULL in `before`.
    size_t host_writes_applied; // Of this slice, so far.
    uint64_t position;          // In the one order that model_run gives all slices' instructions.
} model_step;

// Either may be NULL; returning false stops the run. Effects are recorded only for an `after`.
// `before` comes just before each attempt to step, so again for an instruction that was blocked.
typedef struct {
    bool (*before)(void *context, const model_step *step);
    bool (*after)(void *context, const model_step *step);
    void *context;
} model_visitor;

typedef enum {
    MODEL_HALTED,
    MODEL_STOPPED,
    MODEL_FAULTED,
    MODEL_UNSUPPORTED,
    MODEL_FAILED
} model_ending;

typedef struct {
    model_ending ending; // STOPPED: by the visitor or the step limit. UNSUPPORTED: also by size.
    // FAILED: the model itself did, and `rule` says how.
    uint64_t executed; // Over all slices.
    unsigned slice;    // This and the rest are set for the last three.
    uint64_t index;
    uint32_t pc;
    char rule[sizeof((failure *)0)->message];
} model_outcome;

typedef struct {
    uint64_t step_limit; // 0: none.
    // Stop right after this many, and the other slices' steps of a collective that ends them.
    optional_number length;
    bool for_hardware; // Stop at an instruction that the configuration's hardware lacks.
    model_visitor visitor;
} model_run_options;

// Goes through every run of the case in program order: between two collectives, slice by slice.
// At an unsatisfied host wait it applies the slice's next host writes, one at a time.
// `model` is fresh from machine_create(source), and holds the final state afterwards; or NULL.
model_outcome model_run(const test_case *source, machine *model, const model_run_options *options);
// The usual run: the first `length` instructions, for the hardware, each visited afterwards.
model_outcome model_walk(const test_case *source, uint64_t length,
                         bool (*after)(void *context, const model_step *step), void *context);

typedef struct {
    uint64_t position, index;
    unsigned slice;
    size_t run;
    instruction instruction;
} executed_instruction;

// Each is false if the program does not get there.
bool model_find_index(const test_case *source, unsigned slice, uint64_t index,
                      executed_instruction *found);
bool model_find_position(const test_case *source, uint64_t position, executed_instruction *found);

#endif
