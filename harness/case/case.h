// A case in memory: a configuration and, for each slice, a program, a DRAM image and host writes.
#ifndef HARNESS_CASE_CASE_H
#define HARNESS_CASE_CASE_H

#include "harness/case/config.h"
#include "harness/case/port_timing.h"
#include "harness/include/lockstep.h"

enum { CASE_ARGUMENTS = LOCKSTEP_ARGUMENTS };

typedef struct {
    uint32_t *words; // The programs of all runs, end to end, in whole instructions.
    size_t word_count, word_capacity;
    sparse_memory *dram; // Never NULL.
    lockstep_host_write *host_writes;
    size_t host_write_count, host_write_capacity;
} case_slice;

// Most cases have one run. The design is reset before each further one.
typedef struct {
    size_t first_word[ISA_MAX_SLICES];
    uint32_t arguments[CASE_ARGUMENTS];
} case_run;

typedef struct test_case {
    const isa *isa;
    isa_config config;
    char *name; // For reports: a path, or "seed 7".
    unsigned slice_count;
    case_slice slices[ISA_MAX_SLICES];
    case_run *runs;
    size_t run_count, run_capacity;
    port_timing timing; // Only a streamed ISA has any.
    // A trace's case shows one divergence, and may write nothing on correct RTL. It can pass with
    // no value compared, if the probes see the space of that divergence.
    bool shows_divergence;
    unsigned divergent_spaces;
} test_case;

// One empty run, for a resolved configuration.
test_case *case_create(const isa *set, const isa_config *config, const char *name);
test_case *case_copy(const test_case *source);
test_case *case_copy_without_dram(const test_case *source);
void case_copy_dram(test_case *target, const test_case *source, unsigned slice, uint64_t address,
                    uint64_t count);
void case_destroy(test_case *source);
// Makes it a case of another model of the same instruction set, keeping its configuration.
bool case_change_model(test_case *source, const isa *set, failure *why);

void case_append_words(test_case *source, unsigned slice, const uint32_t *words, size_t count);
void case_add_host_write(test_case *source, unsigned slice, lockstep_host_write write);
// Starts a run at the present end of every slice's words.
case_run *case_add_run(test_case *source);
const uint32_t *case_program(const test_case *source, size_t run, unsigned slice,
                             size_t *word_count);

#endif
