// The openTPU model behind the harness's interface.
#include <stdlib.h>
#include <string.h>

#include "harness/case/case.h"
#include "harness/isa/otpu/text.h"
#include "sim/otpu/otpu.h"
#include "sim/support/alloc.h"

_Static_assert((int)LOCKSTEP_OTPU_REG == OTPU_SPACE_REG &&
                   (int)LOCKSTEP_OTPU_ACC == OTPU_SPACE_ACC &&
                   (int)LOCKSTEP_OTPU_TMEM == OTPU_SPACE_TMEM &&
                   (int)LOCKSTEP_OTPU_DRAM == OTPU_SPACE_DRAM &&
                   (int)LOCKSTEP_OTPU_ACT == OTPU_SPACE_ACT &&
                   (int)LOCKSTEP_OTPU_SCALE == OTPU_SPACE_SCALE,
               "the probes and the model number spaces alike");

static const isa_space spaces[] = {
    {"reg", "reg", 4, 32, VALUE_INTEGER, OWNER_INSTRUCTION, 0, false, true},
    {"acc", "acc", 8, 48, VALUE_SIGNED, OWNER_FIXED_UNIT, LOCKSTEP_MXU, true, false},
    {"tmem", "tmem", 4, 32, VALUE_FP32, OWNER_UNIT, 0, false, true},
    {"dram", "dram", 1, 8, VALUE_INTEGER, OWNER_UNIT, 0, false, true},
    {"act", "act", 1, 8, VALUE_SIGNED, OWNER_FIXED_UNIT, LOCKSTEP_QUANTIZER, true, true},
    {"act", "scale", 8, 64, VALUE_SCALE, OWNER_FIXED_UNIT, LOCKSTEP_QUANTIZER, true, true},
};

static const char *const unit_names[] = {"DMA", "MXU", "quantizer", "VPU", "collective"};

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

static const config_key config_keys[] = {
    [S] = {"S", 1, 1, ISA_MAX_SLICES, false},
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
};

typedef struct {
    const test_case *source;
    otpu_model *model;
    otpu_status last_status[ISA_MAX_SLICES];
} otpu_machine;

static otpu_model *model_of(const machine *self) {
    return ((const otpu_machine *)self)->model;
}

static otpu_config model_config(const isa_config *config) {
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

static bool resolve_config(isa_config *config, failure *why) {
    otpu_config resolved = model_config(config);
    const char *problem = otpu_config_problem(&resolved);
    if (!problem && config->values[LANES] & (config->values[LANES] - 1))
        problem = "LANES must be a power of two";
    config->values[ACT_ROWS] = resolved.act_rows;
    return !problem || fail(why, "impossible configuration: %s", problem);
}

static void start_run(machine *self, unsigned slice, size_t run) {
    const test_case *source = ((otpu_machine *)self)->source;
    size_t word_count;
    const uint32_t *words = case_program(source, run, slice, &word_count);
    otpu_start(model_of(self), slice, words, word_count, source->runs[run].arguments);
}

static machine *create(const test_case *source) {
    const sparse_memory *images[ISA_MAX_SLICES];
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        images[slice] = source->slices[slice].dram;
    otpu_config config = model_config(&source->config);
    otpu_machine *self = allocate_zeroed(1, sizeof *self);
    self->source = source;
    self->model = otpu_create(&config, images);
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        start_run((machine *)self, slice, 0);
    return (machine *)self;
}

static void destroy(machine *self) {
    if (self)
        otpu_destroy(model_of(self));
    free(self);
}

static step_status report_status(machine *self, unsigned slice, otpu_status status) {
    static const step_status statuses[] = {[OTPU_OK] = STEP_DONE,
                                           [OTPU_BLOCKED] = STEP_BLOCKED,
                                           [OTPU_HALTED] = STEP_HALTED,
                                           [OTPU_FAULT] = STEP_FAULT,
                                           [OTPU_TOO_LARGE] = STEP_FAULT};
    ((otpu_machine *)self)->last_status[slice] = status;
    return statuses[status];
}

static instruction_role role_of(const uint32_t *words) {
    switch (otpu_get(words, OTPU_OPCODE)) {
    case OTPU_BAR:
    case OTPU_GATHER:
        return ROLE_COLLECTIVE;
    case OTPU_WAITW:
        return ROLE_HOST_WAIT;
    case OTPU_HALT:
        return otpu_get(words, OTPU_FLAGS) & OTPU_HALT_CHAIN ? ROLE_CHAIN : ROLE_HALT;
    default:
        return ROLE_PLAIN;
    }
}

static step_status fetch(machine *self, unsigned slice, instruction *next) {
    otpu_instruction fetched;
    otpu_status status = otpu_fetch(model_of(self), slice, &fetched);
    next->pc = fetched.pc;
    next->role = role_of(fetched.words);
    next->loop_depth = (uint8_t)fetched.loop_depth;
    memcpy(next->words, fetched.words, sizeof fetched.words);
    memcpy(next->iterations, fetched.iterations, sizeof fetched.iterations);
    return report_status(self, slice, status);
}

static step_status step(machine *self, unsigned slice, effects *record) {
    return report_status(self, slice, otpu_step(model_of(self), slice, record));
}

static const char *fault_rule(const machine *self, unsigned slice) {
    return otpu_fault_rule(model_of(self), slice);
}

static bool fault_is_limit(const machine *self, unsigned slice) {
    return ((const otpu_machine *)self)->last_status[slice] == OTPU_TOO_LARGE;
}

static const char *unsupported(const machine *self, unsigned slice) {
    return otpu_unsupported(model_of(self), slice);
}

static bool describe_wait(const machine *self, unsigned slice, host_wait *wait) {
    otpu_wait next;
    if (!otpu_next_wait(model_of(self), slice, &next))
        return false;
    *wait = (host_wait){next.address, OTPU_SPACE_TMEM, next.target, next.poll_cycles,
                        next.timeout_cycles};
    return true;
}

static bool wait_accepts(const machine *self, unsigned slice, uint32_t value) {
    otpu_wait next;
    return otpu_next_wait(model_of(self), slice, &next) && otpu_wait_accepts(&next, value);
}

static bool read_space(const machine *self, unsigned slice, unsigned space, uint64_t address,
                       size_t count, void *values) {
    return otpu_read(model_of(self), slice, space, address, count, values);
}

static bool write_space(machine *self, unsigned slice, unsigned space, uint64_t address,
                        size_t count, const void *values) {
    return otpu_write(model_of(self), slice, space, address, count, values);
}

static const sparse_memory *dram(const machine *self, unsigned slice) {
    return otpu_dram(model_of(self), slice);
}

static bool tile(const machine *self, unsigned slice, unsigned space, tile_shape *shape) {
    otpu_tile next;
    bool has_tile = otpu_next_tile(model_of(self), slice, space, &next);
    *shape =
        (tile_shape){next.address, next.row_stride, next.column_stride, next.rows, next.columns};
    return has_tile;
}

static json_t *locate(const isa_config *config, unsigned space, uint64_t address) {
    json_int_t whole = (json_int_t)address, row = (json_int_t)(address >> 32);
    json_int_t column = (uint32_t)address, block_size = (json_int_t)config->values[D];
    switch (space) {
    case OTPU_SPACE_REG:
        return json_pack("{s:I}", "register", whole);
    case OTPU_SPACE_ACC:
        return json_pack("{s:I, s:I}", "row", row, "word", column);
    case OTPU_SPACE_TMEM:
        return json_pack("{s:I}", "word", whole);
    case OTPU_SPACE_DRAM:
        return json_pack("{s:I}", "byte", whole);
    case OTPU_SPACE_ACT:
        return json_pack("{s:I, s:I, s:I}", "row", row, "block", column / block_size, "position",
                         column % block_size);
    default:
        return json_pack("{s:I, s:I}", "row", row, "block", column);
    }
}

static void list_effects(const isa_config *config, const uint32_t *words, const effects *record,
                         FILE *out) {
    (void)words;
    isa_otpu_list_effects((uint32_t)config->values[D], record, out);
}

const isa isa_otpu = {
    .name = "otpu",
    .demo_design = "demo-otpu",
    .instruction_words = OTPU_WORDS,
    .spaces = spaces,
    .space_count = COUNT_OF(spaces),
    .host_space = OTPU_SPACE_DRAM,
    .register_space = OTPU_SPACE_REG,
    .unit_names = unit_names,
    .unit_count = COUNT_OF(unit_names),
    .config_keys = config_keys,
    .config_key_count = COUNT_OF(config_keys),
    .resolve_config = resolve_config,
    .create = create,
    .destroy = destroy,
    .start_run = start_run,
    .fetch = fetch,
    .step = step,
    .fault_rule = fault_rule,
    .fault_is_limit = fault_is_limit,
    .unsupported = unsupported,
    .describe_wait = describe_wait,
    .wait_accepts = wait_accepts,
    .read = read_space,
    .write = write_space,
    .dram = dram,
    .tile = tile,
    .locate = locate,
    .mnemonic = isa_otpu_mnemonic,
    .variant = isa_otpu_variant,
    .disassemble = isa_otpu_disassemble,
    .assemble = isa_otpu_assemble,
    .list_effects = list_effects,
};
