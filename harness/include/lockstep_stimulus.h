// The public interface for an instruction set's own generator and coverage bins. Both are optional:
// without them, programs and bins follow from the table.
#ifndef LOCKSTEP_STIMULUS_H
#define LOCKSTEP_STIMULUS_H

#include "lockstep_isa.h"

#ifdef __cplusplus
extern "C" {
#endif

// What programs are made for.
typedef struct {
    const lockstep_config *config;
    unsigned promised;   // The open points that programs may rely on.
    bool no_zero_counts; // No instruction may have a count of 0.
} lockstep_scope;

// ---- Coverage ----

enum { LOCKSTEP_MAX_BIN_AXES = 12 };

typedef unsigned lockstep_bin_at[LOCKSTEP_MAX_BIN_AXES]; // A coordinate on each axis.

typedef struct {
    unsigned family; // Those that follow from the table are numbered after the set's own.
    lockstep_bin_at at;
    // For a bin that follows from the table: an instruction that hits it, and which of its bits
    // matter. Otherwise `form` is NULL.
    const lockstep_form *form;
    uint32_t words[LOCKSTEP_MAX_WORDS], mask[LOCKSTEP_MAX_WORDS];
} lockstep_bin;

typedef struct {
    const char *const *labels;
    unsigned count;
} lockstep_bin_axis;

#define LOCKSTEP_AXIS(labels)                                                                      \
    { labels, sizeof(labels) / sizeof((labels)[0]) }

// A family has one bin for each combination of its axes' labels, named by its prefix and those
// labels that are not empty: "MM.acc.int4". Reports count the bins of each group.
typedef struct {
    const char *group, *prefix;
    lockstep_bin_axis axes[LOCKSTEP_MAX_BIN_AXES];
    bool (*is_reachable)(const lockstep_scope *scope, const lockstep_bin *bin); // NULL: all are.
} lockstep_bin_family;

typedef struct lockstep_hits lockstep_hits;

void lockstep_hit(lockstep_hits *hits, unsigned family, const lockstep_bin_at at);
bool lockstep_was_hit(const lockstep_hits *hits, unsigned family, const lockstep_bin_at at);

typedef struct {
    unsigned slice;
    const lockstep_instruction *instruction;
    const effects *effects; // The model's.
    unsigned unit;          // Past the last if it needed none.
    uint64_t issue_cycle, start_cycle, done_cycle;
} lockstep_retired;

// A sampler watches one run. Only `families` and `on_retire` are required.
typedef struct lockstep_coverage {
    const lockstep_bin_family *families; // Ends with a zeroed one.
    // Whether programs can hold an instruction with these flags and choices. NULL: any.
    bool (*can_hold)(const lockstep_scope *scope, const uint32_t *words);

    void *(*create)(const lockstep_config *config);
    void (*destroy)(void *sampler);
    void (*on_begin)(void *sampler, unsigned slice); // A program starts.
    // The model is about to execute `next`, so lockstep_get still gives its operands. One that
    // blocks comes again.
    void (*on_execute)(void *sampler, lockstep_model *model, const lockstep_instruction *next);
    // In each slice's program order, and only for instructions that matched.
    void (*on_retire)(void *sampler, lockstep_hits *hits, const lockstep_retired *retired);
} lockstep_coverage;

// ---- Generating programs ----

enum { LOCKSTEP_DEFAULT_LENGTH = 200, LOCKSTEP_NO_WORKLOAD = -1 };

// The same members must give the same case.
typedef struct {
    lockstep_scope scope;
    uint64_t seed;
    uint64_t length; // The instructions that each slice is to execute; 0: the generator's choice.
    int workload;    // A position in the generator's workloads, or LOCKSTEP_NO_WORKLOAD.
    bool known_divergences;    // Also make what the real design is known to get wrong.
    bool junk;                 // Fill the words that an instruction does not use.
    const lockstep_bin *holes; // Reachable bins that an earlier night left empty.
    uint32_t hole_count;
    lockstep_case *target; // It has one empty run at first.
} lockstep_generation;

void lockstep_case_append(lockstep_case *target, unsigned slice, const uint32_t *words,
                          size_t count);
void lockstep_case_add_run(lockstep_case *target); // It starts at the end of each slice's words.
void lockstep_case_set_argument(lockstep_case *target, unsigned number,
                                uint32_t value); // In the last run.
void lockstep_case_fill_dram(lockstep_case *target, unsigned slice, uint64_t address,
                             const void *bytes, size_t size);
void lockstep_case_add_host_write(lockstep_case *target, unsigned slice, lockstep_host_write write);
// How a port is driven: "mixed", "full-speed" or "long-waits". False for another name.
bool lockstep_case_set_timing(lockstep_case *target, const char *profile);

// These move `*random`, which starts as any number, on.
// The hole that the next few instructions should fill; mostly NULL, to keep programs varied.
const lockstep_bin *lockstep_pick_hole(const lockstep_generation *job, uint64_t *random);
// A random instruction of this form, with its operands often at the ends of their ranges.
void lockstep_draw(const lockstep_generation *job, const lockstep_form *form, uint64_t *random,
                   uint32_t words[LOCKSTEP_MAX_WORDS]);

typedef struct lockstep_generator {
    // Returns why it cannot, or NULL. The text need last only until the next call.
    const char *(*generate)(const lockstep_generation *job);
    uint64_t longest;                     // The greatest length; 0: ten million.
    const char *const *workloads;         // Realistic programs by name, ending with NULL; or NULL.
    const char *const *optional_hardware; // Flags of the configuration that are on by default.
    // The name of the kind of program that a seed gives when there is no length. May be NULL.
    const char *(*profile)(uint64_t seed);
} lockstep_generator;

#ifdef __cplusplus
}
#endif

#endif
