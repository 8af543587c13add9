// What a model took from outside its case: resets, first contents, host writes and waits' values.
// With these, a model alone can repeat a checked run. They are kept as the JSON that a trace holds,
// an array for each slice; docs/reference/formats.md gives the records.
#ifndef HARNESS_CHECKER_INPUTS_H
#define HARNESS_CHECKER_INPUTS_H

#include "harness/case/case.h"

// Each happens just before instruction `index` executes.
void inputs_add_run(json_t *records, uint64_t index, size_t run, uint64_t resume_index);
void inputs_add_load(json_t *records, uint64_t index, unsigned space, uint64_t address,
                     const void *bytes, size_t size);
void inputs_add_host_byte(json_t *records, uint64_t index, uint64_t address, uint8_t value);
void inputs_add_wait_value(json_t *records, uint64_t index, uint32_t value);

// Executes a host wait as if the polled word held `value`.
step_status step_wait_with(const isa *set, machine *model, unsigned slice, uint32_t value,
                           effects *record);

typedef struct {
    const test_case *source;
    machine *model;
    unsigned slice;
    const json_t *records;
    size_t next_record;
    uint64_t index; // Of the next instruction.
    size_t run;
} input_player;

input_player input_player_start(const test_case *source, machine *model, unsigned slice,
                                const json_t *inputs);
// Applies the resets and first contents that are due, which may move `index` on.
void input_player_prepare(input_player *player);
// Executes the next instruction, after input_player_prepare.
step_status input_player_step(input_player *player, effects *record);

// One slice's object within a trace's inputs.
const json_t *inputs_of_slice(const json_t *inputs, unsigned slice);

#endif
