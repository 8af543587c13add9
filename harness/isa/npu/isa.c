// The NPU model behind the harness's interface, and its assembly language.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/case.h"
#include "harness/isa/syntax.h"
#include "sim/npu/npu.h"
#include "sim/support/alloc.h"

_Static_assert((int)LOCKSTEP_NPU_WEIGHT == NPU_SPACE_WEIGHT &&
                   (int)LOCKSTEP_NPU_ACTIVATION == NPU_SPACE_ACTIVATION &&
                   (int)LOCKSTEP_NPU_BANK == NPU_SPACE_BANK &&
                   (int)LOCKSTEP_NPU_PRECISION == NPU_SPACE_PRECISION &&
                   (int)LOCKSTEP_NPU_ACC == NPU_SPACE_ACC &&
                   (int)LOCKSTEP_NPU_RESULT == NPU_SPACE_RESULT,
               "the probes and the model number spaces alike");

static const isa_space spaces[] = {
    {"weight", "weight", 2, 16, VALUE_SIGNED, OWNER_FIXED_UNIT, 0, false, true},
    {"activation", "activation", 2, 16, VALUE_SIGNED, OWNER_FIXED_UNIT, 0, false, true},
    {"mode", "bank", 1, 8, VALUE_INTEGER, OWNER_FIXED_UNIT, 0, false, true},
    {"mode", "precision", 1, 8, VALUE_INTEGER, OWNER_FIXED_UNIT, 0, false, true},
    {"acc", "acc", 8, 48, VALUE_SIGNED, OWNER_FIXED_UNIT, 0, false, true},
    {"result", "result", 4, 32, VALUE_SIGNED, OWNER_FIXED_UNIT, 0, false, false},
};

static const char *const unit_names[] = {"NPU"};

enum { COMMAND_MASK = 0x3ff, ROW = 0x0a04, COLUMN = 0x0e04, DATA = 0x120e, PRECISION = 0x0a01 };

static const char *const precisions[] = {"int8", "int16", NULL};

static const syntax_form forms[] = {
    {"LOAD_W",
     NPU_OPCODE | NPU_LOAD_W << 7,
     COMMAND_MASK,
     {{"row", SYNTAX_DECIMAL, ROW, .is_shown = syntax_always},
      {"col", SYNTAX_DECIMAL, COLUMN, .is_shown = syntax_always},
      {"data", SYNTAX_SIGNED, DATA, .is_shown = syntax_always}}},
    {"LOAD_A",
     NPU_OPCODE | NPU_LOAD_A << 7,
     COMMAND_MASK,
     {{"col", SYNTAX_DECIMAL, COLUMN, .is_shown = syntax_always},
      {"data", SYNTAX_SIGNED, DATA, .is_shown = syntax_always}}},
    {"COMPUTE", NPU_OPCODE | NPU_COMPUTE << 7, .mask = COMMAND_MASK},
    {"COMPUTE_ACC", NPU_OPCODE | NPU_COMPUTE_ACC << 7, .mask = COMMAND_MASK},
    {"SWAP", NPU_OPCODE | NPU_SWAP << 7, .mask = COMMAND_MASK},
    {"SET_PREC",
     NPU_OPCODE | NPU_SET_PREC << 7,
     COMMAND_MASK,
     {{"precision", SYNTAX_CHOICE, PRECISION, .is_shown = syntax_always, .choices = precisions}}},
    {"NOP", NPU_OPCODE | NPU_NOP << 7, .mask = COMMAND_MASK},
    {"UNKNOWN", .mask = 0},
};

static const syntax language = {1, forms};

typedef struct {
    const test_case *source;
    size_t run, pc;
    npu_model model;
} npu_machine;

static bool resolve_config(isa_config *config, failure *why) {
    (void)config, (void)why;
    return true;
}

static machine *create(const test_case *source) {
    npu_machine *self = allocate_zeroed(1, sizeof *self);
    self->source = source;
    return (machine *)self;
}

static void destroy(machine *self) {
    free(self);
}

static void start_run(machine *self, unsigned slice, size_t run) {
    (void)slice;
    npu_machine *npu = (npu_machine *)self;
    *npu = (npu_machine){.source = npu->source, .run = run};
}

// NULL at the end of the program, which may yet grow.
static const uint32_t *next_word(const machine *self) {
    const npu_machine *npu = (const npu_machine *)self;
    size_t count;
    const uint32_t *words = case_program(npu->source, npu->run, 0, &count);
    return npu->pc < count ? words + npu->pc : NULL;
}

static step_status fetch(machine *self, unsigned slice, instruction *next) {
    (void)slice;
    const uint32_t *word = next_word(self);
    *next = (instruction){.pc = (uint32_t)((npu_machine *)self)->pc, .words = {word ? *word : 0}};
    return word ? STEP_DONE : STEP_HALTED;
}

static step_status step(machine *self, unsigned slice, effects *record) {
    (void)slice;
    npu_machine *npu = (npu_machine *)self;
    const uint32_t *word = next_word(self);
    if (!word)
        return STEP_HALTED;
    npu_step(&npu->model, *word, record);
    npu->pc++;
    return STEP_DONE;
}

// Every word is legal, and runs on every NPU.
static const char *no_objection(const machine *self, unsigned slice) {
    (void)self, (void)slice;
    return NULL;
}

static bool read_space(const machine *self, unsigned slice, unsigned space, uint64_t address,
                       size_t count, void *values) {
    (void)slice;
    return npu_read(&((const npu_machine *)self)->model, space, address, count, values);
}

static bool write_space(machine *self, unsigned slice, unsigned space, uint64_t address,
                        size_t count, const void *values) {
    (void)slice;
    return npu_write(&((npu_machine *)self)->model, space, address, count, values);
}

static const sparse_memory *dram(const machine *self, unsigned slice) {
    (void)self, (void)slice;
    return NULL;
}

static bool tile(const machine *self, unsigned slice, unsigned space, tile_shape *shape) {
    (void)slice;
    const uint32_t *word = next_word(self);
    unsigned command = word ? npu_command(*word) : NPU_NOP;
    *shape = (tile_shape){0, NPU_LANES, 1, 1, NPU_LANES};
    return (command == NPU_COMPUTE || command == NPU_COMPUTE_ACC) && space >= NPU_SPACE_ACC;
}

static json_t *locate(const isa_config *config, unsigned space, uint64_t address) {
    (void)config;
    json_int_t at = (json_int_t)address;
    switch (space) {
    case NPU_SPACE_WEIGHT:
        return json_pack("{s:I, s:I, s:I}", "bank", at / NPU_LANES / NPU_LANES, "row",
                         at / NPU_LANES % NPU_LANES, "column", at % NPU_LANES);
    case NPU_SPACE_ACTIVATION:
        return json_pack("{s:I}", "column", at);
    case NPU_SPACE_ACC:
        return json_pack("{s:I}", "row", at);
    case NPU_SPACE_RESULT:
        return json_pack("{s:I}", "lane", at);
    default:
        return json_pack("{s:s}", "bit", spaces[space].event_name);
    }
}

static const char *mnemonic(const uint32_t *words) {
    return syntax_form_of(&language, words)->mnemonic;
}

static void variant(const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    snprintf(text, ISA_TEXT_BYTES, "%s", mnemonic(words));
}

static void disassemble(const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    syntax_print(&language, words, text);
}

static bool assemble(const char *line, uint32_t *words, failure *why) {
    return syntax_parse(&language, line, words, why);
}

static void list_effects(const isa_config *config, const uint32_t *words, const effects *record,
                         FILE *out) {
    (void)config, (void)words;
    for (size_t i = 0; i < record->write_count; i++) {
        const effects_write *write = &record->writes[i];
        unsigned spare_bits = 64 - 8U * write->element_bytes;
        fprintf(out, "%s %" PRIu64, spaces[write->space].event_name, write->address);
        for (size_t k = 0; k < write->count; k++) {
            uint64_t bits = 0;
            memcpy(&bits, record->data + write->offset + k * write->element_bytes,
                   write->element_bytes);
            fprintf(out, " %" PRId64, (int64_t)(bits << spare_bits) >> spare_bits);
        }
        fputc('\n', out);
    }
}

const isa isa_npu = {
    .name = "npu",
    .demo_design = "demo-npu",
    .instruction_words = 1,
    .spaces = spaces,
    .space_count = COUNT_OF(spaces),
    .host_space = ISA_NO_SPACE,
    .register_space = ISA_NO_SPACE,
    .unit_names = unit_names,
    .unit_count = COUNT_OF(unit_names),
    .is_streamed = true,
    .resolve_config = resolve_config,
    .create = create,
    .destroy = destroy,
    .start_run = start_run,
    .fetch = fetch,
    .step = step,
    .fault_rule = no_objection,
    .unsupported = no_objection,
    .read = read_space,
    .write = write_space,
    .dram = dram,
    .tile = tile,
    .locate = locate,
    .mnemonic = mnemonic,
    .variant = variant,
    .disassemble = disassemble,
    .assemble = assemble,
    .list_effects = list_effects,
};
