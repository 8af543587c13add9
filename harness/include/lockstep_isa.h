// The public interface for instruction sets. docs/reference/isa-interface.md explains it.
//
// A reference is a C file or shared object that defines `lockstep_reference`. It must give its
// spaces and a step function, or extend a built-in set. Every other member may be left out.
#ifndef LOCKSTEP_ISA_H
#define LOCKSTEP_ISA_H

#include <stdio.h>

#include "lockstep.h"
#include "sim/effects.h"
#include "sim/instruction_table.h"
#include "sim/sparse_memory.h"

#ifdef __cplusplus
extern "C" {
#endif

// Changes whenever a reference must be compiled again.
enum { LOCKSTEP_ISA_VERSION = 1 };

enum {
    LOCKSTEP_MAX_SLICES = 16,
    LOCKSTEP_MAX_SPACES = 16,
    LOCKSTEP_MAX_UNITS = 8,
    LOCKSTEP_MAX_KEYS = 96,
    LOCKSTEP_MAX_AXES = 4,
    LOCKSTEP_MAX_LOOP_DEPTH = 4,
    LOCKSTEP_ARGUMENTS = 8
};

typedef struct lockstep_isa lockstep_isa;

// ---- Configuration ----

// The key "S", if there is one, counts slices: copies of the design that each run a program.
typedef struct {
    const char *name;
    uint64_t default_value, minimum, maximum; // A maximum of 0 is no limit.
    bool is_flag;
    const char *const *choices; // Words for the values from 0 up, ending with NULL; or NULL.
} lockstep_key;

typedef struct {
    const lockstep_isa *isa;            // With all that it inherits filled in.
    uint64_t values[LOCKSTEP_MAX_KEYS]; // In the order of its keys.
} lockstep_config;

uint64_t lockstep_config_get(const lockstep_config *config, const char *key, uint64_t absent);

// ---- Spaces: the arrays that make up the state ----

typedef enum {
    LOCKSTEP_VALUE_INTEGER,
    LOCKSTEP_VALUE_SIGNED,
    LOCKSTEP_VALUE_FP32,
    LOCKSTEP_VALUE_SCALE // An fp32 value, and four bytes above it.
} lockstep_value_format;

// What names the writer in an event log.
typedef enum {
    LOCKSTEP_OWNER_UNIT,
    LOCKSTEP_OWNER_INSTRUCTION,
    LOCKSTEP_OWNER_FIXED_UNIT
} lockstep_write_owner;

typedef enum {
    LOCKSTEP_STATE,      // Zero after a reset.
    LOCKSTEP_MEMORY,     // Keeps its contents over a reset, as do the next two.
    LOCKSTEP_SCRATCHPAD, // The memory of 32-bit words that the editor's make_load fills.
    LOCKSTEP_DRAM,       // Bytes, which a case's image and the host's writes go to.
    LOCKSTEP_REGISTERS,  // What an operand's `base` names. Zero after a reset.
    LOCKSTEP_OUTPUT      // Values that only pass by: they are compared, but not stored.
} lockstep_space_use;

typedef struct {
    const char *name;
    uint64_t size;
    const char *key; // The configuration key that gives the size instead, or NULL.
} lockstep_axis;

// Spaces are numbered from 0, as the probes report them. Within one instruction the lower number is
// blamed first. An address counts elements.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the required members come first.
typedef struct {
    const char *name;
    unsigned bits; // Of an element, at most 64.
    uint64_t size; // In elements. Give this or `axes`.
    lockstep_value_format format;
    lockstep_space_use use;
    lockstep_axis axes[LOCKSTEP_MAX_AXES]; // The coordinates in reports, outermost first.
    bool has_rows;                         // The first axis is the upper 32 bits of an address.
    const char *group;                     // Its name in results, which spaces may share.
    lockstep_write_owner owner;
    unsigned fixed_unit;
} lockstep_space;

// ---- Cases ----

// A case is one or more runs, with a reset before each. A run has a program for each slice.
typedef struct test_case lockstep_case;

const lockstep_config *lockstep_case_config(const lockstep_case *source);
unsigned lockstep_case_slices(const lockstep_case *source);
size_t lockstep_case_runs(const lockstep_case *source);
// A program that arrives at a port may grow, and move, between two steps.
const uint32_t *lockstep_case_program(const lockstep_case *source, size_t run, unsigned slice,
                                      size_t *word_count);
const uint32_t *lockstep_case_arguments(const lockstep_case *source, size_t run);
const sparse_memory *lockstep_case_dram(const lockstep_case *source, unsigned slice);

// ---- The model ----

typedef enum {
    LOCKSTEP_DONE,
    LOCKSTEP_BLOCKED,   // At a collective or a host wait, to be tried again.
    LOCKSTEP_HALTED,    // The slice has nothing left to run.
    LOCKSTEP_ILLEGAL,   // The program is wrong.
    LOCKSTEP_TOO_LARGE, // The instruction is legal, but over the model's limits.
    LOCKSTEP_FAILED     // The model is wrong.
} lockstep_status;

// What every function of a model is given. Many models may be alive at once.
typedef struct {
    void *state; // What `create` returned.
    const lockstep_case *source;
    const lockstep_config *config;
    unsigned slice;
    size_t run;
    // The next instruction, for `step` and `tile`; not for a model that has its own `fetch`.
    const uint32_t *words;
    uint32_t pc, next_pc; // In instructions. To jump, change next_pc.
    effects *record; // In `step`: a model that has its own `read` may append here. May be NULL.
} lockstep_model;

bool lockstep_is(const lockstep_model *model, const char *mnemonic);
// The named operand of this instruction, sign-extended if it is signed, plus its base register.
int64_t lockstep_operand_value(lockstep_model *model, const char *name);

// These read and write the state, and report that they did. An element is cut to its space's bits,
// and sign-extended if that is signed. To leave a space is an error of the model's. What a step has
// written is taken back unless it returns LOCKSTEP_DONE.
int64_t lockstep_get(lockstep_model *model, unsigned space, uint64_t address);
void lockstep_put(lockstep_model *model, unsigned space, uint64_t address, int64_t value);
// The same for `count` elements of 1, 2, 4 or 8 bytes, the fewest that hold the space's bits.
void lockstep_get_elements(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                           void *values);
void lockstep_put_elements(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                           const void *values, effects_timing timing);

// For `return lockstep_illegal(model, "rule", ...)`. A model that has failed is not called again.
__attribute__((format(printf, 2, 3))) lockstep_status lockstep_illegal(lockstep_model *model,
                                                                       const char *format, ...);
__attribute__((format(printf, 2, 3))) lockstep_status lockstep_failed(lockstep_model *model,
                                                                      const char *format, ...);

// In an extension's step: the built-in model executes this instruction. That cannot be taken back.
lockstep_status lockstep_step_base(lockstep_model *model);

typedef struct {
    uint32_t pc, words[LOCKSTEP_MAX_WORDS];
    lockstep_role role;
    uint8_t loop_depth;
    uint32_t iterations[LOCKSTEP_MAX_LOOP_DEPTH]; // Of the enclosing loops, outermost first.
} lockstep_instruction;

typedef struct {
    uint64_t address; // The polled word, in DRAM.
    uint8_t target_space;
    uint64_t target; // Where the word that satisfies the wait is written.
    uint32_t poll_cycles, timeout_cycles;
} lockstep_wait;

// How an instruction's writes to one space form a tile, for naming a row and a column.
typedef struct {
    uint64_t address, row_stride, column_stride;
    uint32_t rows, columns;
} lockstep_tile;

// ---- Editing programs, for `shrink` and `bisect` ----

// All of it is for a set with loops, registers and DRAM. The make_ functions fill in zeroed words.
typedef struct {
    // Makes it leave out the first rows and columns of its tile; false if it cannot.
    bool (*skip_ahead)(uint32_t *words, uint32_t rows, uint32_t columns);
    uint32_t (*loop_length)(const uint32_t *words); // 0 if it is no loop.
    void (*set_loop_length)(uint32_t *words, uint32_t length);
    void (*make_loop)(uint32_t *words, uint32_t length, uint32_t count);
    void (*make_chain)(uint32_t *words, unsigned address_register, unsigned count_register);
    void (*make_constant)(uint32_t *words, unsigned target_register, uint32_t value);
    void (*make_load)(uint32_t *words, uint32_t dram_address, uint32_t address, uint32_t count);
} lockstep_editor;

// ---- The instruction set ----

// Each list ends with a zeroed entry.
struct lockstep_isa {
    unsigned version; // LOCKSTEP_ISA_VERSION
    const char *name; // As probes, bindings and cases give it.
    // A built-in set, from which all that is left out is inherited. Forms, spaces and keys are
    // added to its own, and `step` sees each instruction first.
    const char *extends;
    // Inherit all but the model. Spaces and keys, if given, then replace the built-in set's.
    bool replaces_model;
    void *context; // Your own, reached as config->isa->context.

    const lockstep_space *spaces;
    const lockstep_form *forms;
    const lockstep_key *keys;
    const char *const *units;   // That run instructions side by side. The default is one.
    unsigned instruction_words; // Of 32 bits. The default is 1.
    // Checks the rules between keys, and may fill some in. Returns what is wrong, or NULL.
    const char *(*resolve_config)(lockstep_config *config);

    // Executes one instruction. A collective runs once it is every slice's next instruction; each
    // slice then completes it in a step of its own.
    lockstep_status (*step)(lockstep_model *model);
    void *(*create)(lockstep_model *model);
    void (*destroy)(lockstep_model *model);
    void (*reset)(lockstep_model *model); // Before each run of each slice, the first too.

    // lockstep stores the spaces, unless the model has `read`. It then needs `write`, and `dram` if
    // it has that space. `write` alone tells a model what was put there from outside a step. Both
    // return false, and do nothing, if the range leaves the space.
    bool (*read)(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                 void *values);
    bool (*write)(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                  const void *values);
    const sparse_memory *(*dram)(lockstep_model *model);

    // lockstep keeps the pc, unless the model has `fetch`, which gives the next instruction without
    // executing it. `skip` passes over it, for an extension.
    lockstep_status (*fetch)(lockstep_model *model, lockstep_instruction *next);
    void (*skip)(lockstep_model *model);

    // Questions about the next instruction.
    const char *(*unsupported)(lockstep_model *model); // Why this hardware cannot run it, or NULL.
    bool (*tile)(lockstep_model *model, unsigned space, lockstep_tile *shape);
    bool (*describe_wait)(lockstep_model *model, lockstep_wait *wait); // False if it would fault.
    bool (*wait_accepts)(lockstep_model *model, uint32_t value);

    // The points that the specification leaves open, which --strict names. A set of them has a bit
    // for each. `relies_on` returns those on which a case's results depend.
    const char *const *open_points;
    unsigned (*relies_on)(const lockstep_case *source);
    bool has_no_zero_counts; // The model cannot run a count of 0, so programs must have none.

    // Prints the lines that follow an instruction's `I` line in `lockstep model --effects`.
    void (*list_effects)(const lockstep_config *config, const effects *record, FILE *out);
    const lockstep_editor *editor;
    const struct lockstep_generator *generator; // Both are in lockstep_stimulus.h.
    const struct lockstep_coverage *coverage;
    const char *demo_design; // The bundled design that runs when none is named.
};

extern const lockstep_isa lockstep_reference;

// NULL if there is none of that name.
const lockstep_isa *lockstep_builtin_isa(const char *name);

#ifdef __cplusplus
}
#endif

#endif
