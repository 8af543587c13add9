// An instruction set as the harness uses it: a lockstep_isa that has been checked and completed.
#ifndef HARNESS_ISA_ISA_H
#define HARNESS_ISA_ISA_H

#include <jansson.h>

#include "harness/include/lockstep_isa.h"
#include "harness/support/failure.h"

enum {
    ISA_MAX_SLICES = LOCKSTEP_MAX_SLICES,
    ISA_MAX_SPACES = LOCKSTEP_MAX_SPACES,
    ISA_MAX_UNITS = LOCKSTEP_MAX_UNITS,
    ISA_MAX_WORDS = LOCKSTEP_MAX_WORDS,
    ISA_MAX_KEYS = LOCKSTEP_MAX_KEYS,
    ISA_MAX_KNOBS = 2 * LOCKSTEP_MAX_OPERANDS + 16,
    ISA_MAX_REGISTERS = 256, // That an operand can add.
    ISA_NO_UNIT = 0xff,
    ISA_NO_SPACE = 0xff,
    ISA_TEXT_BYTES = 256
};

// Short names for what is public.
typedef lockstep_key config_key;
typedef lockstep_config isa_config;
typedef lockstep_instruction instruction;
typedef lockstep_role instruction_role;
typedef lockstep_wait host_wait;
typedef lockstep_tile tile_shape;
typedef lockstep_value_format value_format;
#define VALUE_INTEGER LOCKSTEP_VALUE_INTEGER
#define VALUE_SIGNED LOCKSTEP_VALUE_SIGNED
#define VALUE_FP32 LOCKSTEP_VALUE_FP32
#define VALUE_SCALE LOCKSTEP_VALUE_SCALE
#define OWNER_UNIT LOCKSTEP_OWNER_UNIT
#define OWNER_INSTRUCTION LOCKSTEP_OWNER_INSTRUCTION
#define OWNER_FIXED_UNIT LOCKSTEP_OWNER_FIXED_UNIT
#define ROLE_PLAIN LOCKSTEP_ROLE_PLAIN
#define ROLE_COLLECTIVE LOCKSTEP_ROLE_COLLECTIVE
#define ROLE_HOST_WAIT LOCKSTEP_ROLE_HOST_WAIT
#define ROLE_CHAIN LOCKSTEP_ROLE_CHAIN
#define ROLE_HALT LOCKSTEP_ROLE_HALT

typedef struct {
    const char *name;       // In results; two spaces may share one.
    const char *event_name; // In event logs; unique.
    uint8_t element_bytes, value_bits;
    value_format format;
    lockstep_write_owner owner;
    uint8_t fixed_unit;
    bool has_rows;
    bool is_stored; // False for values that only pass by, which have no order and no audit.
} isa_space;

typedef struct machine machine; // A model with a case loaded.
typedef enum { STEP_DONE, STEP_BLOCKED, STEP_HALTED, STEP_FAULT } step_status;

// It lasts as long as the process.
typedef struct isa {
    // With its base's members merged in, but for the model's functions: machine.h calls those.
    // A configuration's `isa` points here.
    lockstep_isa public;
    const lockstep_isa *own;  // As it was given.
    const struct isa *base;   // The built-in set that it extends, or NULL.
    const char *reference;    // The absolute path that it came from; NULL if it is built in.
    const char *content_hash; // Of the reference's files.
    bool is_guarded;          // Its code is the user's, and runs in this process.
    bool is_description;      // It came from a trace: any model of it has failed from the start.

    const char *name;
    const char *demo_design; // Or NULL.
    unsigned instruction_words;
    isa_space spaces[ISA_MAX_SPACES];
    unsigned space_count;
    uint8_t host_space, register_space, scratchpad_space; // Each may be ISA_NO_SPACE.
    const char *const *unit_names;
    unsigned unit_count;
    const config_key *config_keys;
    unsigned config_key_count;
    bool is_streamed; // Instructions arrive at a port: there is no HALT, the program just ends.
    // The first `own_form_count` are not the base's. Without a table, both counts are 0.
    const lockstep_form *forms;
    unsigned form_count, own_form_count;
    const lockstep_editor *editor; // Never NULL, though its members may be.
} isa;

static inline const isa *isa_of(const isa_config *config) {
    return (const isa *)config->isa;
}

// ---- Finding and loading ----

extern isa isa_otpu, isa_npu; // For tests and tools.

const isa *isa_builtin_at(size_t position); // The first is the default; NULL past the last.
const isa *isa_find(const char *name);      // A built-in one, or NULL. Letter case is ignored.
// Its own name, or its base's.
bool isa_answers_to(const isa *set, const char *name);
// The set that a case, binding, probe or --isa calls `name`: the reference, or else a built-in one.
// Either argument may be NULL.
const isa *isa_choose(const char *name, const isa *reference, failure *why);

// A C file, a shared object, a Python file or an openTPU checkout. Each is loaded only once.
const isa *isa_load(const char *path, failure *why);
// Checks a definition, which must last, and fills in what it leaves out.
bool isa_complete(isa *set, const lockstep_isa *definition, failure *why);

// All but the code, for a trace; NULL for a built-in set.
json_t *isa_describe(const isa *set);
const isa *isa_from_description(const json_t *description, failure *why);
// Fills in the members that a description has, under their C names. Texts point into `object`.
void isa_read_definition(const json_t *object, lockstep_isa *definition);

// ---- Configuration and spaces ----

// Checks the rules between keys, and replaces a 0 that stands for another key's value.
bool isa_resolve_config(isa_config *config, failure *why);

typedef struct {
    uint64_t rows, columns; // A space without rows has one.
} space_extent;

space_extent isa_extent(const isa_config *config, unsigned space);
// An address by its own coordinates, such as {"word": 4100}.
json_t *isa_locate(const isa_config *config, unsigned space, uint64_t address);
void isa_list_effects(const isa_config *config, const effects *record, FILE *out);

// The set of open points that "a,b" names.
#define ALL_PROMISED (~0U)
// A bit for each space whose value after a reset is among these points, as "reset-SPACE".
unsigned isa_spaces_with_promised_reset(const isa *set, unsigned points);
bool isa_parse_open_points(const isa *set, const char *names, unsigned *points, failure *why);
// The open points on which a case's results depend.
unsigned isa_relies_on(const lockstep_case *source);

// ---- What follows from the table ----

const lockstep_form *isa_form(const isa *set, const uint32_t *words);               // Never NULL.
const char *isa_mnemonic(const isa *set, const uint32_t *words);                    // "MM"
void isa_variant(const isa *set, const uint32_t *words, char text[ISA_TEXT_BYTES]); // "MM.int8"
void isa_disassemble(const isa *set, const uint32_t *words, char text[ISA_TEXT_BYTES]);
// Reads one line as isa_disassemble writes it, free of comments. `why` gets just the cause.
bool isa_assemble(const isa *set, const char *line, uint32_t *words, failure *why);

// A field of an instruction in which less is simpler.
typedef struct {
    unsigned field; // As sim/bit_field.h names it.
    uint32_t minimum;
    uint32_t step; // Between the values worth trying; 0: only the minimum is.
} isa_knob;

size_t isa_knobs(const isa *set, const uint32_t *words, isa_knob found[ISA_MAX_KNOBS]);
// Replaces each base register by its value, which is cut to the operand's bits.
void isa_fold_registers(const isa *set, uint32_t *words,
                        const uint64_t registers[ISA_MAX_REGISTERS]);
bool isa_make_halt(const isa *set, uint32_t *words); // False if the set has none.

// ---- Running a model ----

// Never NULL. It reads the case in place, and has started run 0.
machine *machine_create(const lockstep_case *source);
void machine_destroy(machine *model);
// Why the model itself has failed, or NULL. It is then an `error`, whatever else was seen. From
// then on every fetch and step gives STEP_FAULT, with this as the rule, and the back door fails.
const char *machine_error(const machine *model);

// Starts one of the case's runs on a slice, as after a reset.
void machine_start_run(machine *model, unsigned slice, size_t run);
// The next instruction, not executed: STEP_DONE, STEP_HALTED, or STEP_FAULT for a bad pc.
step_status machine_fetch(machine *model, unsigned slice, instruction *next);
// Executes it, appending to `record` unless that is NULL. Only STEP_DONE changes any state.
step_status machine_step(machine *model, unsigned slice, effects *record);
const char *machine_fault_rule(const machine *model, unsigned slice); // After STEP_FAULT.
// Whether that instruction broke no rule, but is over the model's limits.
bool machine_fault_is_limit(const machine *model, unsigned slice);

// Questions about the next instruction, as in lockstep_isa.
const char *machine_unsupported(const machine *model, unsigned slice);
bool machine_describe_wait(const machine *model, unsigned slice, host_wait *wait);
bool machine_wait_accepts(const machine *model, unsigned slice, uint32_t value);
bool machine_tile(const machine *model, unsigned slice, unsigned space, tile_shape *shape);

// The back door to stored spaces; false, and no effect, if the range leaves the space.
bool machine_read(const machine *model, unsigned slice, unsigned space, uint64_t address,
                  size_t count, void *values);
bool machine_write(machine *model, unsigned slice, unsigned space, uint64_t address, size_t count,
                   const void *values);
const sparse_memory *machine_dram(const machine *model, unsigned slice); // NULL without one.
// For lockstep_get and the like, from outside a step.
lockstep_model *machine_handle(const machine *model, unsigned slice);

#endif
