// All that the harness knows of an instruction set. A new accelerator fills in one `isa`.
#ifndef HARNESS_ISA_ISA_H
#define HARNESS_ISA_ISA_H

#include <jansson.h>
#include <stdio.h>

#include "harness/support/failure.h"
#include "sim/effects.h"
#include "sim/sparse_memory.h"

enum {
    ISA_MAX_SLICES = 16,
    ISA_MAX_SPACES = 8,
    ISA_MAX_UNITS = 8,
    ISA_MAX_WORDS = 8,
    ISA_MAX_KEYS = 16,
    ISA_NO_UNIT = 0xff,
    ISA_NO_SPACE = 0xff,
    ISA_TEXT_BYTES = 256
};

struct test_case;
typedef struct machine machine; // A model with a case loaded.

typedef enum { VALUE_INTEGER, VALUE_SIGNED, VALUE_FP32, VALUE_SCALE } value_format;
typedef enum { OWNER_UNIT, OWNER_INSTRUCTION, OWNER_FIXED_UNIT } write_owner;

// Spaces are numbered as in lockstep.h. Within one instruction the lower number is blamed first.
typedef struct {
    const char *name;       // In results; two spaces may share one.
    const char *event_name; // In event logs; unique.
    uint8_t element_bytes, value_bits;
    value_format format;
    write_owner owner; // What a log line of this space gives first.
    uint8_t fixed_unit;
    bool has_rows;
    bool is_stored; // False for values that only pass by, which have no order and no audit.
} isa_space;

typedef struct {
    const char *name;
    uint64_t default_value, minimum, maximum;
    bool is_flag;
} config_key;

typedef struct {
    uint64_t values[ISA_MAX_KEYS]; // In the order of the ISA's config_keys.
} isa_config;

typedef enum {
    ROLE_PLAIN,
    ROLE_COLLECTIVE, // Waits for every slice.
    ROLE_HOST_WAIT,  // Polls a word that the host may write.
    ROLE_CHAIN,      // A `begin` follows.
    ROLE_HALT
} instruction_role;

typedef struct {
    uint32_t pc, words[ISA_MAX_WORDS];
    instruction_role role;
    uint8_t loop_depth;
    uint32_t iterations[4]; // Of the enclosing loops, outermost first, from 0.
} instruction;

typedef enum {
    STEP_DONE,
    STEP_BLOCKED, // At a collective that others have not reached, or an unsatisfied host wait.
    STEP_HALTED,  // The slice has nothing left to run.
    STEP_FAULT
} step_status;

typedef struct {
    uint64_t address; // The polled word, in host_space.
    uint8_t target_space;
    uint64_t target; // Where the word that satisfies the wait is written.
    uint32_t poll_cycles, timeout_cycles;
} host_wait;

// How an instruction's writes to one space form a tile, for naming a row and a column.
typedef struct {
    uint64_t address, row_stride, column_stride;
    uint32_t rows, columns;
} tile_shape;

typedef struct isa {
    const char *name;
    const char *demo_design;
    unsigned instruction_words;
    const isa_space *spaces;
    unsigned space_count;
    uint8_t host_space;     // The byte space of DRAM images and host writes, or ISA_NO_SPACE.
    uint8_t register_space; // Or ISA_NO_SPACE.
    const char *const *unit_names;
    unsigned unit_count;
    bool is_streamed; // Instructions arrive at a port: there is no HALT, the program just ends.

    const config_key *config_keys; // "S", if present, counts slices; "DRAM_BYTES" sizes DRAM.
    unsigned config_key_count;
    // Checks the rules between keys, and replaces a 0 that stands for another key's value.
    bool (*resolve_config)(isa_config *config, failure *why);

    // The machine reads the case in place; a streamed program may grow under it.
    machine *(*create)(const struct test_case *source);
    void (*destroy)(machine *model);
    // Starts one of the case's runs on a slice, as after a reset. create() has started run 0.
    void (*start_run)(machine *model, unsigned slice, size_t run);
    // The next instruction, not executed: STEP_DONE, STEP_HALTED, or STEP_FAULT for a bad pc.
    step_status (*fetch)(machine *model, unsigned slice, instruction *next);
    // Executes it, appending to `record` unless that is NULL. A collective runs once every slice's
    // next instruction is one; each slice then completes it in a step of its own. Only STEP_DONE
    // changes any state.
    step_status (*step)(machine *model, unsigned slice, effects *record);
    const char *(*fault_rule)(const machine *model, unsigned slice); // After STEP_FAULT.
    // Whether that instruction broke no rule, but is over the model's limits. May be NULL.
    bool (*fault_is_limit)(const machine *model, unsigned slice);
    // Why this configuration's hardware cannot run the next instruction, or NULL.
    const char *(*unsupported)(const machine *model, unsigned slice);

    // For a next instruction with ROLE_HOST_WAIT, so NULL without host_space. describe_wait is
    // false if its step would fault.
    bool (*describe_wait)(const machine *model, unsigned slice, host_wait *wait);
    bool (*wait_accepts)(const machine *model, unsigned slice, uint32_t value);

    // The back door to stored spaces; false, and no effect, if the range leaves the space.
    bool (*read)(const machine *model, unsigned slice, unsigned space, uint64_t address,
                 size_t count, void *values);
    bool (*write)(machine *model, unsigned slice, unsigned space, uint64_t address, size_t count,
                  const void *values);
    const sparse_memory *(*dram)(const machine *model, unsigned slice); // NULL without host_space.

    // The tile that the next instruction will write in `space`; false if it has none.
    bool (*tile)(const machine *model, unsigned slice, unsigned space, tile_shape *shape);
    // An address by its own coordinates, such as {"word": 4100}.
    json_t *(*locate)(const isa_config *config, unsigned space, uint64_t address);

    const char *(*mnemonic)(const uint32_t *words);                        // "MM"
    void (*variant)(const uint32_t *words, char text[ISA_TEXT_BYTES]);     // "MM.int8", "VOP.ADD"
    void (*disassemble)(const uint32_t *words, char text[ISA_TEXT_BYTES]); // One line, any words.
    // Reads one line as disassemble writes it, free of comments. `why` gets just the cause.
    bool (*assemble)(const char *line, uint32_t *words, failure *why);
    // Prints the effect lines that follow an instruction's `I` line in a listing.
    void (*list_effects)(const isa_config *config, const uint32_t *words, const effects *record,
                         FILE *out);
} isa;

extern const isa isa_otpu, isa_npu;

const isa *isa_find(const char *name); // NULL if there is none; letter case is ignored.

#endif
