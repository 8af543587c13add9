// An openTPU program under construction.
//
// Programs are legal by construction; the model never runs. What legality needs of the state is
// tracked in a form that holds in every iteration of a loop: which registers are known, which ACT
// blocks share a scale, and which memory can hold no odd NaN (memory.h).
#ifndef HARNESS_ISA_OTPU_GEN_BUILDER_H
#define HARNESS_ISA_OTPU_GEN_BUILDER_H

#include "harness/include/lockstep_stimulus.h"
#include "harness/isa/otpu/bins.h"
#include "harness/support/failure.h"
#include "harness/support/numbers.h"
#include "harness/support/rng.h"
#include "sim/support/alloc.h"

enum { RECENT_SPANS = 6, ACT_TILES = 4, MOST_HOST_WRITES = 64 };

typedef enum { IN_TMEM, IN_DRAM } memory_kind;

// In words of TMEM or bytes of DRAM.
typedef struct {
    uint64_t first, size;
} span;

// Where instructions work. `raw` follows `clean`.
typedef struct {
    span clean, raw;
} arena;

// The same for every slice.
typedef struct {
    arena tmem, dram;
    arena far_dram; // At the top of DRAM, and zero at first, so it costs no file size.
    span sink;      // Below all else, and never read.
    span ordinary, distributions; // Values to load; never written.
    span code, constants;         // Handed out as the program grows.
} memory_layout;

// A loop's cursor holds value + step * iteration, which is at most value + spread.
typedef struct {
    bool is_known;
    uint32_t value, step, spread;
} register_facts;

// The first `rows` rows of these ACT blocks each have one scale.
typedef struct {
    uint32_t rows, first, blocks;
} act_tile;

// All that a failed attempt must take back.
typedef struct {

    size_t code_size;  // Instructions since the last CHAIN.
    uint64_t executed; // An open loop's body counts once.
    register_facts registers[OTPU_REGISTERS];
    uint32_t writable; // The registers that the innermost loop may change.
    uint8_t last_written, cursor;
    bool has_failed;
    act_tile tiles[ACT_TILES];
    span recent[2][RECENT_SPANS]; // By memory_kind, newest first.
    uint64_t constants_used;
    unsigned host_write_count;
    uint32_t skippable; // How many more instructions may be in loops that never run.
} slice_facts;

typedef enum {
    PROFILE_SHORT,
    PROFILE_LONG,
    PROFILE_LARGE,
    PROFILE_CROWDED,
    PROFILE_SWEEP
} program_profile;

typedef struct {
    const lockstep_generation *job;
    rng *random;
    uint64_t length; // The default is filled in.
    program_profile profile;
    bool may_be_large; // One size or stride of this attempt may be, so that its cost stays bounded.
    uint32_t arguments[OTPU_ARGUMENTS];
    otpu_sizes config;
    bool addresses_wrap; // At 2^32. Wider registers keep high bits that are not tracked here.
    memory_layout layout;
    const lockstep_bin *aim; // The coverage hole to fill now, or NULL.
    // Drawn for each case, so that seeds differ in character.
    uint32_t overlap_percent, fresh_percent, awkward_percent;
    uint8_t snippet_weights[32];
} program_plan;

typedef struct {
    program_plan *plan;
    unsigned slice;
    slice_facts now;
    uint32_t (*code)[OTPU_WORDS];
    size_t code_capacity;
    lockstep_host_write host_writes[MOST_HOST_WRITES];
} builder;

// {reg}+offset, and all that it may cover.
typedef struct {
    uint8_t reg;
    uint32_t offset;
    span at;
} operand;

// a, b and c give ra and w1, rb and w2, rc and w3.
typedef struct {
    uint32_t opcode, flags, rd;
    operand a, b, c;
    uint32_t w4, w5, w6, w7;
} draft;

static inline bool chance(builder *self, uint32_t percent) {
    return rng_percent(self->plan->random, percent);
}

static inline uint32_t between(builder *self, uint32_t lowest, uint32_t highest) {
    return rng_between(self->plan->random, lowest, highest);
}

static inline uint32_t any_word(builder *self) {
    return (uint32_t)rng_next(self->plan->random);
}

// Gives up the present attempt unless `condition` holds.
static inline bool require(builder *self, bool condition) {
    self->now.has_failed |= !condition;
    return condition;
}

static inline const lockstep_bin *aim_in(const builder *self, otpu_family family) {
    return self->plan->aim && self->plan->aim->family == family ? self->plan->aim : NULL;
}

// The flags that the plan's aim asks of this opcode, or else `drawn`.
static inline uint32_t aimed_flags(const builder *self, uint32_t opcode, uint32_t drawn) {
    const lockstep_bin *aim = self->plan->aim;
    return aim && aim->form && bin_opcode(aim) == opcode ? otpu_get(aim->words, OTPU_FLAGS) : drawn;
}

static inline operand literal(uint64_t value) {
    return (operand){.offset = (uint32_t)value};
}

static inline uint32_t halves(uint32_t low, uint32_t high) {
    return low | high << 16;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static inline uint64_t extent(uint64_t rows, uint64_t stride, uint64_t columns) {
    return rows ? (rows - 1) * stride + columns : 0;
}

void gen_emit_words(builder *self, const uint32_t words[OTPU_WORDS]);
void gen_emit(builder *self, draft next);
void gen_add_junk(builder *self, uint32_t *words);
void gen_emit_li(builder *self, uint8_t reg, uint32_t value);

// `value`, often as a known register plus an offset, which wraps if the register is larger.
operand gen_operand(builder *self, uint64_t value);
uint8_t gen_any_register(builder *self);
uint8_t gen_writable_register(builder *self); // R0 if there is none.
void gen_note_register(builder *self, uint8_t reg, bool is_known, uint32_t value);

// True once in an attempt at most, and only in PROFILE_LARGE.
bool gen_goes_large(builder *self);
// A size for `dimension`: mostly up to `usual`, sometimes at an edge.
uint32_t gen_size(builder *self, otpu_dimension dimension, uint32_t usual);
// A row stride for rows of `width` that do not overlap.
uint32_t gen_stride(builder *self, uint32_t width);

#endif
