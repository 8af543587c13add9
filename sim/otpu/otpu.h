// A bit-exact model of the openTPU instruction set, MX revision. docs/reference/model.md has an
// example.
//
// Models share nothing, so each may live on a thread of its own. `slice` is always below the
// configuration's slice count. No program, however wrong, harms the caller: it faults.
#ifndef SIM_OTPU_OTPU_H
#define SIM_OTPU_OTPU_H

#include "sim/effects.h"
#include "sim/instruction_table.h"
#include "sim/otpu/encoding.h"
#include "sim/sparse_memory.h"

enum { OTPU_MAX_SLICES = 16 };

// The most that one instruction may do. Only strides that revisit the same words get near these.
#define OTPU_ELEMENT_LIMIT (UINT64_C(1) << 24)
#define OTPU_PRODUCT_LIMIT (UINT64_C(1) << 32)

// The spaces of effects and of the back door, with the size of an element.
typedef enum {
    OTPU_SPACE_REG,  // 4 bytes
    OTPU_SPACE_ACC,  // 8, signed; row j, and the TMEM word it is bound for. Not stored.
    OTPU_SPACE_TMEM, // 4
    OTPU_SPACE_DRAM, // 1
    OTPU_SPACE_ACT,  // 1; row, and block * D + position
    OTPU_SPACE_SCALE // An otpu_scale; row, and block
} otpu_space;

typedef struct {
    uint32_t scale;     // Sa
    uint8_t offsets[4]; // da
} otpu_scale;

typedef struct {
    uint32_t slices, block_size, mxu_columns; // S, D, MCOLS
    uint32_t act_rows, act_blocks, tmem_words, imem_words;
    uint64_t dram_bytes;
    bool has_pair, has_dstep, has_stream; // Only otpu_unsupported looks at these.
    bool plain_kernels;                   // Use the reference loops even if the CPU has AVX2.
} otpu_config;

extern const lockstep_form otpu_forms[]; // Ends with a zeroed one.

typedef struct otpu_model otpu_model;

otpu_config otpu_default_config(void);
const char *otpu_config_problem(const otpu_config *config); // NULL if it can be modelled.

// NULL if the configuration has a problem. Every slice is halted, with zeroed memories. If `images`
// is not NULL, slice s's DRAM starts as images[s], which is never written and must outlive it.
otpu_model *otpu_create(const otpu_config *config, const sparse_memory *const *images);
void otpu_destroy(otpu_model *model);

// Starts a copy of a program, padded to a whole instruction, on the memories as they are.
// `arguments` is eight words, or NULL for zeros.
void otpu_start(otpu_model *model, unsigned slice, const uint32_t *words, size_t word_count,
                const uint32_t *arguments);

typedef enum {
    OTPU_OK,
    OTPU_BLOCKED, // At a WAITW that does not hold, or a collective that others have not reached.
    OTPU_HALTED,
    OTPU_FAULT,    // The program is illegal.
    OTPU_TOO_LARGE // The instruction is over one of the limits above.
} otpu_status;

typedef struct {
    uint32_t pc, words[OTPU_WORDS];
    uint32_t loop_depth, iterations[OTPU_LOOP_DEPTH]; // Outermost first, from 0.
} otpu_instruction;

// The next instruction, not executed: OTPU_OK, OTPU_HALTED, or OTPU_FAULT with only `pc` set.
otpu_status otpu_fetch(otpu_model *model, unsigned slice, otpu_instruction *next);

// Executes it, and appends what it read and wrote to `record` unless that is NULL. Only OTPU_OK
// changes or records anything. A collective runs once it is every slice's next instruction; each
// slice then completes it in a step of its own.
otpu_status otpu_step(otpu_model *model, unsigned slice, effects *record);

// Passes over it instead, as over a NOP.
void otpu_skip(otpu_model *model, unsigned slice);

// The rule behind the slice's last OTPU_FAULT or OTPU_TOO_LARGE.
const char *otpu_fault_rule(const otpu_model *model, unsigned slice);

// Called when no slice can move and `slice` is at a WAITW. Returns whether it wrote anything; it is
// called again until the wait holds or it returns false, which is a timeout fault.
typedef bool otpu_host_hook(void *context, otpu_model *model, unsigned slice);

typedef struct {
    otpu_status status; // OTPU_OK at the step limit: call otpu_run again to go on.
    unsigned slice;     // The one that faulted.
    uint64_t executed;  // In this call, over all slices.
} otpu_outcome;

// Steps the slices in turn until all have halted. `host` may be NULL.
otpu_outcome otpu_run(otpu_model *model, uint64_t step_limit, otpu_host_hook *host, void *context);

// The back door to stored spaces; false, and no effect, if the range leaves its space or row.
bool otpu_read(const otpu_model *model, unsigned slice, otpu_space space, uint64_t address,
               size_t count, void *values);
bool otpu_write(otpu_model *model, unsigned slice, otpu_space space, uint64_t address, size_t count,
                const void *values);
const sparse_memory *otpu_dram(const otpu_model *model, unsigned slice);

// ---- Questions about a slice's next instruction ----

// Why the configuration's hardware cannot run it, or NULL. The model runs it regardless.
const char *otpu_unsupported(const otpu_model *model, unsigned slice);

typedef struct {
    uint32_t address, target; // The DRAM byte polled, and the TMEM word written.
    uint32_t mask, reference, comparison;
    uint32_t poll_cycles, timeout_cycles;
} otpu_wait;

// False unless it is a WAITW with legal operands.
bool otpu_next_wait(const otpu_model *model, unsigned slice, otpu_wait *wait);
bool otpu_wait_accepts(const otpu_wait *wait, uint32_t value);

// Element (r, c), in DRAM a byte, is at address + r * row_stride + c * column_stride.
typedef struct {
    uint64_t address, row_stride, column_stride;
    uint32_t rows, columns;
} otpu_tile;

// The main tile that it writes in `space`; false if there is none.
bool otpu_next_tile(const otpu_model *model, unsigned slice, otpu_space space, otpu_tile *tile);

#endif
