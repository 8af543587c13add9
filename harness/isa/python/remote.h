// A machine whose model runs in Python. The harness stores its spaces, and each answer says what
// the model read and wrote.
#ifndef HARNESS_ISA_PYTHON_REMOTE_H
#define HARNESS_ISA_PYTHON_REMOTE_H

#include "harness/isa/python/python.h"
#include "harness/isa/python/worker.h"

// What a definition's `context` points to.
typedef struct {
    lockstep_isa definition;
    worker *python;
    json_t *description;
} remote_reference;

// Starts Python on `path`, and fills in the parts of the definition that are data.
remote_reference *remote_load(const char *path, string_list *files, failure *why);

typedef struct {
    byte_buffer answer;
    size_t taken;  // What is left of the answer is for instructions that the model ran ahead.
    bool is_stale; // The spaces have changed since the model last saw them.
    // The end of the last answer: the pc to go on from, or a payload.
    uint64_t next_pc;
    const void *payload;
    // What Python said the next fetch will give.
    lockstep_instruction next;
    lockstep_status next_status;
    char next_rule[ISA_TEXT_BYTES];
} remote_slice;

void *remote_create(lockstep_model *model);
void remote_destroy(lockstep_model *model);
remote_slice *remote_slice_of(const lockstep_model *model);

// Returns the room for the request's payload. What is left of an earlier answer is dropped.
void *remote_post(const lockstep_model *model, request_kind kind, size_t size);
// Applies the answer, up to the end of one instruction. It waits for one if need be.
lockstep_status remote_apply(lockstep_model *model);

// A space's rows lie end to end in Python. This is an address there.
uint64_t remote_position(const lockstep_model *model, unsigned space, uint64_t address);

#endif
