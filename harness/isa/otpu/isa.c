// The openTPU model as an instruction set.
#include <string.h>

#include "harness/isa/otpu/parts.h"

_Static_assert((int)LOCKSTEP_OTPU_REG == OTPU_SPACE_REG &&
                   (int)LOCKSTEP_OTPU_ACC == OTPU_SPACE_ACC &&
                   (int)LOCKSTEP_OTPU_TMEM == OTPU_SPACE_TMEM &&
                   (int)LOCKSTEP_OTPU_DRAM == OTPU_SPACE_DRAM &&
                   (int)LOCKSTEP_OTPU_ACT == OTPU_SPACE_ACT &&
                   (int)LOCKSTEP_OTPU_SCALE == OTPU_SPACE_SCALE,
               "the probes and the model number spaces alike");

// A row gives its first members by position, and leaves out those that are zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define WRITTEN_BY(unit) .owner = LOCKSTEP_OWNER_FIXED_UNIT, .fixed_unit = (unit)

static const lockstep_space spaces[] = {
    {"reg", 32, .use = LOCKSTEP_REGISTERS, .axes = {{"register", OTPU_REGISTERS}},
     .owner = LOCKSTEP_OWNER_INSTRUCTION},
    {"acc", 48, .format = LOCKSTEP_VALUE_SIGNED, .use = LOCKSTEP_OUTPUT,
     .axes = {{"row", 256}, {"word", .key = "TMEM_WORDS"}}, .has_rows = true,
     WRITTEN_BY(LOCKSTEP_MXU)},
    {"tmem", 32, .format = LOCKSTEP_VALUE_FP32, .use = LOCKSTEP_SCRATCHPAD,
     .axes = {{"word", .key = "TMEM_WORDS"}}},
    {"dram", 8, .use = LOCKSTEP_DRAM, .axes = {{"byte", .key = "DRAM_BYTES"}}},
    {"act", 8, .format = LOCKSTEP_VALUE_SIGNED, .use = LOCKSTEP_MEMORY,
     .axes = {{"row", .key = "ACT_ROWS"}, {"block", .key = "ACT_BLOCKS"}, {"position", .key = "D"}},
     .has_rows = true, WRITTEN_BY(LOCKSTEP_QUANTIZER)},
    {"scale", 64, .format = LOCKSTEP_VALUE_SCALE, .use = LOCKSTEP_MEMORY,
     .axes = {{"row", .key = "ACT_ROWS"}, {"block", .key = "ACT_BLOCKS"}}, .has_rows = true,
     .group = "act", WRITTEN_BY(LOCKSTEP_QUANTIZER)},
    {0}};

static const char *const units[] = {"DMA", "MXU", "quantizer", "VPU", "collective", NULL};

enum {
    S,
    D,
    MCOLS,
    ACT_ROWS,
    ACT_BLOCKS,
    TMEM_WORDS,
    DRAM_BYTES,
    IMEM_WORDS,
    LANES,
    PAIR,
    DSTEP,
    STREAM,
    SEQ_WC
};

static const lockstep_key keys[] = {
    [S] = {"S", 1, 1, OTPU_MAX_SLICES, false},
    [D] = {"D", 32, 8, 512, false},
    [MCOLS] = {"MCOLS", 8, 1, 256, false},
    [ACT_ROWS] = {"ACT_ROWS", 0, 0, 256, false},
    [ACT_BLOCKS] = {"ACT_BLOCKS", 64, 1, 1024, false},
    [TMEM_WORDS] = {"TMEM_WORDS", 1 << 16, 1, 1 << 24, false},
    [DRAM_BYTES] = {"DRAM_BYTES", 1 << 20, 8, UINT64_C(1) << 32, false},
    [IMEM_WORDS] = {"IMEM_WORDS", 1 << 16, OTPU_WORDS, 1 << 26, false},
    [LANES] = {"LANES", 8, 1, 256, false},
    [PAIR] = {"PAIR", 0, 0, 1, true},
    [DSTEP] = {"DSTEP", 0, 0, 1, true},
    [STREAM] = {"STREAM", 0, 0, 1, true},
    [SEQ_WC] = {"SEQ_WC", 0, 0, 1, true},
    {0}};

static otpu_config model_config(const lockstep_config *config) {
    const uint64_t *values = config->values;
    return (otpu_config){.slices = (uint32_t)values[S],
                         .block_size = (uint32_t)values[D],
                         .mxu_columns = (uint32_t)values[MCOLS],
                         .act_rows = (uint32_t)values[values[ACT_ROWS] ? ACT_ROWS : MCOLS],
                         .act_blocks = (uint32_t)values[ACT_BLOCKS],
                         .tmem_words = (uint32_t)values[TMEM_WORDS],
                         .imem_words = (uint32_t)values[IMEM_WORDS],
                         .dram_bytes = values[DRAM_BYTES],
                         .has_pair = values[PAIR],
                         .has_dstep = values[DSTEP],
                         .has_stream = values[STREAM]};
}

static const char *resolve_config(lockstep_config *config) {
    otpu_config resolved = model_config(config);
    const char *problem = otpu_config_problem(&resolved);
    if (!problem && config->values[LANES] & (config->values[LANES] - 1))
        problem = "LANES must be a power of two";
    config->values[ACT_ROWS] = resolved.act_rows;
    return problem;
}

static void *create(lockstep_model *model) {
    const sparse_memory *images[OTPU_MAX_SLICES];
    otpu_config config = model_config(model->config);
    for (unsigned slice = 0; slice < config.slices; slice++)
        images[slice] = lockstep_case_dram(model->source, slice);
    return otpu_create(&config, images);
}

static void destroy(lockstep_model *model) {
    otpu_destroy(model->state);
}

static void reset(lockstep_model *model) {
    size_t count;
    const uint32_t *words = lockstep_case_program(model->source, model->run, model->slice, &count);
    otpu_start(model->state, model->slice, words, count,
               lockstep_case_arguments(model->source, model->run));
}

static lockstep_status status_of(lockstep_model *model, otpu_status status) {
    static const lockstep_status statuses[] = {[OTPU_OK] = LOCKSTEP_DONE,
                                               [OTPU_BLOCKED] = LOCKSTEP_BLOCKED,
                                               [OTPU_HALTED] = LOCKSTEP_HALTED,
                                               [OTPU_FAULT] = LOCKSTEP_ILLEGAL,
                                               [OTPU_TOO_LARGE] = LOCKSTEP_TOO_LARGE};
    if (status >= OTPU_FAULT)
        lockstep_illegal(model, "%s", otpu_fault_rule(model->state, model->slice));
    return statuses[status];
}

// By opcode, so that a fetch need not search the table.
static uint8_t roles[256];

__attribute__((constructor)) static void index_roles(void) {
    for (const lockstep_form *form = otpu_forms; form->mask; form++)
        roles[form->pattern] = (uint8_t)form->role;
}

static lockstep_status fetch(lockstep_model *model, lockstep_instruction *next) {
    otpu_instruction fetched;
    otpu_status status = otpu_fetch(model->state, model->slice, &fetched);
    next->pc = fetched.pc;
    next->role = roles[otpu_get(fetched.words, OTPU_OPCODE)];
    if (next->role == LOCKSTEP_ROLE_HALT && otpu_get(fetched.words, OTPU_FLAGS) & OTPU_HALT_CHAIN)
        next->role = LOCKSTEP_ROLE_CHAIN;
    next->loop_depth = (uint8_t)fetched.loop_depth;
    memcpy(next->words, fetched.words, sizeof fetched.words);
    memcpy(next->iterations, fetched.iterations, sizeof fetched.iterations);
    return status_of(model, status);
}

static lockstep_status step(lockstep_model *model) {
    return status_of(model, otpu_step(model->state, model->slice, model->record));
}

static void skip(lockstep_model *model) {
    otpu_skip(model->state, model->slice);
}

static const char *unsupported(lockstep_model *model) {
    return otpu_unsupported(model->state, model->slice);
}

static bool describe_wait(lockstep_model *model, lockstep_wait *wait) {
    otpu_wait next;
    if (!otpu_next_wait(model->state, model->slice, &next))
        return false;
    *wait = (lockstep_wait){next.address, OTPU_SPACE_TMEM, next.target, next.poll_cycles,
                            next.timeout_cycles};
    return true;
}

static bool wait_accepts(lockstep_model *model, uint32_t value) {
    otpu_wait next;
    return otpu_next_wait(model->state, model->slice, &next) && otpu_wait_accepts(&next, value);
}

static bool read_space(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                       void *values) {
    return otpu_read(model->state, model->slice, space, address, count, values);
}

static bool write_space(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                        const void *values) {
    return otpu_write(model->state, model->slice, space, address, count, values);
}

static const sparse_memory *dram(lockstep_model *model) {
    return otpu_dram(model->state, model->slice);
}

static bool tile(lockstep_model *model, unsigned space, lockstep_tile *shape) {
    otpu_tile next;
    bool has_tile = otpu_next_tile(model->state, model->slice, space, &next);
    *shape =
        (lockstep_tile){next.address, next.row_stride, next.column_stride, next.rows, next.columns};
    return has_tile;
}

const lockstep_isa definition_otpu = {
    .version = LOCKSTEP_ISA_VERSION,
    .name = "otpu",
    .spaces = spaces,
    .forms = otpu_forms,
    .keys = keys,
    .units = units,
    .instruction_words = OTPU_WORDS,
    .resolve_config = resolve_config,
    .step = step,
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .read = read_space,
    .write = write_space,
    .dram = dram,
    .fetch = fetch,
    .skip = skip,
    .unsupported = unsupported,
    .tile = tile,
    .describe_wait = describe_wait,
    .wait_accepts = wait_accepts,
    .list_effects = list_otpu_effects,
    .editor = &editor_otpu,
    .generator = &generator_otpu,
    .coverage = &coverage_otpu,
    .demo_design = "demo-otpu",
};
