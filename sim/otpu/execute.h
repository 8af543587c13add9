// One instruction in execution. Each execute_ function first checks every rule, and only then
// writes, always through the store_ functions, which also record the write.
#ifndef SIM_OTPU_EXECUTE_H
#define SIM_OTPU_EXECUTE_H

#include "sim/otpu/state.h"

typedef struct {
    otpu_model *model;
    const otpu_config *config;
    const kernel_set *kernels;
    slice_state *slice;
    const uint32_t *words;
    effects *record;
    otpu_status refusal; // Why an execute_ function returned false.
    unsigned scratch_used;
} execution;

bool execute_halt(execution *run);
bool execute_loop(execution *run);
bool execute_rld(execution *run);
bool execute_waitw(execution *run);
bool execute_ld(execution *run);
bool execute_st(execution *run);
bool execute_collective(execution *run);
bool execute_mm(execution *run);
bool execute_qact(execution *run);
bool execute_qst(execution *run);
bool execute_vop(execution *run);
bool execute_dstep(execution *run);
bool execute_stream(execution *run);

static inline uint32_t field_of(const execution *run, otpu_field field) {
    return otpu_get(run->words, field);
}

static inline bool has_flag(const execution *run, unsigned flag) {
    return field_of(run, OTPU_FLAGS) & flag;
}

// `rows` runs of `count` words or bytes, `stride` apart.
static inline effects_region tmem_rows(uint64_t address, uint32_t rows, uint64_t count,
                                       uint64_t stride) {
    return (effects_region){address, stride, count, rows, OTPU_SPACE_TMEM};
}

static inline effects_region dram_rows(uint64_t address, uint32_t rows, uint64_t count,
                                       uint64_t stride) {
    return (effects_region){address, stride, count, rows, OTPU_SPACE_DRAM};
}

static inline effects_region tmem_span(uint64_t address, uint64_t count) {
    return tmem_rows(address, 1, count, 0);
}

static inline effects_region dram_span(uint64_t address, uint64_t count) {
    return dram_rows(address, 1, count, 0);
}

static inline uint64_t region_row(effects_region region, uint64_t row) {
    return region.address + row * region.stride;
}

// One past the last element of a region that is not empty.
static inline uint64_t region_end(effects_region region) {
    return region_row(region, region.rows - 1) + region.count;
}

// These return false, for `return refuse_...(...)`.
__attribute__((format(printf, 2, 3), cold)) bool refuse_illegal(execution *run, const char *format,
                                                                ...);
bool refuse_blocked(execution *run);

// Each is false after a refusal that names the operand `what`. An empty region always passes.
bool check_range(execution *run, effects_region region, const char *what);
bool check_read(execution *run, effects_region region, const char *what); // Records it too.
bool check_multiple(execution *run, uint64_t value, uint32_t unit, const char *what);
bool check_work(execution *run, uint64_t amount, uint64_t limit, const char *unit);

uint32_t load_register(execution *run, otpu_field number);
uint32_t load_sum(execution *run, otpu_field base, unsigned word); // {base}+wN

void store_register(execution *run, uint32_t value); // To rd.
void store_tmem(execution *run, uint64_t address, const uint32_t *words, size_t count);
void store_dram(execution *run, uint64_t address, const void *bytes, size_t count);
void store_act(execution *run, uint32_t row, uint32_t first_block, uint32_t blocks,
               const int8_t *bytes, const otpu_scale *scales);

// Memory, not zeroed, that lasts for this instruction: at most SCRATCH_BUFFERS pieces.
void *take_scratch(execution *run, size_t count, size_t size);

// Which TMEM words in the range of a region have been marked; at first none.
typedef struct {
    uint64_t first, count;
    bool *marks;
} word_set;

word_set word_set_for(execution *run, effects_region region);

static inline void word_set_add(word_set set, uint64_t address) {
    set.marks[address - set.first] = true;
}

static inline bool word_set_has(word_set set, uint64_t address) {
    return address - set.first < set.count && set.marks[address - set.first];
}

#endif
