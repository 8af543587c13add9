// Finds which of openTPU's own bins each instruction hits.
#include <stdlib.h>
#include <string.h>

#include "harness/include/lockstep.h"
#include "harness/isa/accumulators.h"
#include "harness/isa/otpu/bins.h"
#include "harness/isa/otpu/parts.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

enum { SAMPLED_ELEMENTS = 32, MOST_IN_FLIGHT = 256 };

// What only the model's state shows, kept from an instruction's execution until it retires.
typedef struct {
    uint32_t base;             // R[ra]
    uint8_t classes[2];        // A bit for each class in a VOP's A and B.
    uint32_t stream_fields[2]; // Descriptor words 1 and 2.
} operand_notes;

typedef struct {
    operand_notes notes[MOST_IN_FLIGHT];
    uint64_t executed, retired;
    dependence_window window;
} slice_sampler;

typedef struct {
    otpu_sizes config;
    slice_sampler slices[];
} sampler;

typedef struct {
    lockstep_model *model;
    uint64_t tmem_words;
    const uint32_t *words;
} model_view;

static uint32_t read_register(model_view view, otpu_field field) {
    return (uint32_t)lockstep_get(view.model, LOCKSTEP_OTPU_REG, otpu_get(view.words, field));
}

// The instruction may yet turn out to be illegal.
static bool read_tmem(model_view view, uint64_t address, uint32_t count, uint32_t *values) {
    if (address + count > view.tmem_words)
        return false;
    lockstep_get_elements(view.model, LOCKSTEP_OTPU_TMEM, address, count, values);
    return true;
}

static uint8_t class_bit(uint32_t bits) {
    uint32_t exponent = bits >> 23 & 0xff, fraction = bits & 0x7fffff;
    if (exponent == 0xff)
        return fraction ? 1 << CLASS_NAN : 1 << CLASS_INFINITE;
    if (exponent || fraction)
        return exponent ? 1 << CLASS_NORMAL : 1 << CLASS_DENORMAL;
    return bits ? 1 << CLASS_MINUS_ZERO : 1 << CLASS_ZERO;
}

// Only the start of the first row, so that a large instruction costs no more than a small one.
static uint8_t classes_at(model_view view, otpu_field base, unsigned word, uint32_t count) {
    uint32_t values[SAMPLED_ELEMENTS] = {0}, address = read_register(view, base) + view.words[word];
    count = (uint32_t)smaller(count, SAMPLED_ELEMENTS);
    uint8_t classes = 0;
    if (read_tmem(view, address, count, values))
        for (uint32_t i = 0; i < count; i++)
            classes |= class_bit(values[i]);
    return classes;
}

static void note_vop(model_view view, operand_notes *notes) {
    uint32_t function = otpu_get(view.words, OTPU_VOP_FUNCTION);
    uint32_t b_mode = otpu_get(view.words, OTPU_VOP_BMODE);
    uint32_t columns = otpu_get(view.words, OTPU_VOP_COLS);
    if (!columns || !otpu_get(view.words, OTPU_VOP_ROWS))
        return;
    if (function == OTPU_VOP_OUTER)
        notes->classes[OPERAND_A] = classes_at(view, OTPU_RA, 1, columns);
    else if (vop_reads_a(function))
        notes->classes[OPERAND_A] = classes_at(view, OTPU_RB, 2, columns);
    if (otpu_vop_uses_b(function) && b_mode == OTPU_B_IMMEDIATE)
        notes->classes[OPERAND_B] = class_bit(read_register(view, OTPU_RD) + view.words[7]);
    else if (otpu_vop_uses_b(function))
        notes->classes[OPERAND_B] =
            classes_at(view, OTPU_RC, 3, b_mode == OTPU_B_ROW ? 1 : columns);
}

// An instruction that may block is offered again, so it has no notes.
static bool has_notes(const lockstep_instruction *next) {
    return next->role == LOCKSTEP_ROLE_PLAIN;
}

static void on_execute(void *context, lockstep_model *model, const lockstep_instruction *next) {
    if (!has_notes(next))
        return;
    sampler *whole = context;
    slice_sampler *self = &whole->slices[model->slice];
    model_view view = {model, whole->config.tmem_words, next->words};
    operand_notes *notes = &self->notes[self->executed++ % MOST_IN_FLIGHT];
    *notes = (operand_notes){.base = read_register(view, OTPU_RA)};
    uint32_t opcode = otpu_get(next->words, OTPU_OPCODE);
    if (opcode == OTPU_VOP)
        note_vop(view, notes);
    if (opcode == OTPU_STREAM)
        read_tmem(view, otpu_get(next->words, OTPU_STREAM_DESCRIPTOR) + 1,
                  COUNT_OF(notes->stream_fields), notes->stream_fields);
}

// Only the subset that hardware runs retires, so the op count and a_en tell the programs apart.
static void sample_stream(lockstep_hits *hits, uint32_t flags, const operand_notes *notes) {
    uint32_t modes = notes->stream_fields[0], op_count = notes->stream_fields[1] & 15;
    uint32_t program = op_count >= 3 ? 0 : op_count == 2 ? 1 : 2 + (modes & 1);
    uint32_t source = modes >> 7 & 3;
    uint32_t gate = source == 1 ? GATE_SLOT : source == 2 ? GATE_CONSTANT : GATE_ONE;
    lockstep_hit(hits, BINS_STREAM,
                 (lockstep_bin_at){flags & OTPU_STREAM_ZERO, program, gate, modes >> 20 & 1});
}

static void sample_vop(lockstep_hits *hits, const uint32_t *words, const operand_notes *notes) {
    uint32_t function = otpu_get(words, OTPU_VOP_FUNCTION),
             b_mode = otpu_get(words, OTPU_VOP_BMODE);
    for (unsigned operand = OPERAND_A; operand <= OPERAND_B; operand++)
        for (unsigned class = CLASS_ZERO; class <= CLASS_NAN; class ++)
            if (notes->classes[operand] >> class & 1)
                lockstep_hit(hits, BINS_VOP, (lockstep_bin_at){function, b_mode, operand, class});
}

static void sample_notes(lockstep_hits *hits, const lockstep_instruction *retired,
                         const operand_notes *notes) {
    const uint32_t *words = retired->words;
    uint32_t opcode = otpu_get(words, OTPU_OPCODE);
    if (opcode == OTPU_VOP)
        sample_vop(hits, words, notes);
    if (opcode == OTPU_STREAM)
        sample_stream(hits, otpu_get(words, OTPU_FLAGS), notes);
    if (opcode == OTPU_LOOP && retired->loop_depth < OTPU_LOOP_DEPTH)
        lockstep_hit(hits, BINS_LOOP,
                     (lockstep_bin_at){retired->loop_depth,
                                       (unsigned)smaller(notes->base + words[2], 2),
                                       notes->base != 0});
    const uint8_t *addressed = memchr(addressed_opcodes, (int)opcode, sizeof addressed_opcodes);
    unsigned form = notes->base + words[1] < notes->base ? ADDRESS_WRAPPING
                    : notes->base                        ? ADDRESS_REGISTER
                                                         : ADDRESS_ABSOLUTE;
    if (addressed)
        lockstep_hit(hits, BINS_ADDRESS,
                     (lockstep_bin_at){(unsigned)(addressed - addressed_opcodes), form});
}

static void sample_shapes(const sampler *self, lockstep_hits *hits, const uint32_t *words) {
    uint32_t size;
    for (otpu_dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (dimension_size(dimension, words, &size))
            lockstep_hit(
                hits, BINS_SHAPE,
                (lockstep_bin_at){
                    dimension, dimension_edge(dimension_range_of(&self->config, dimension), size)});
}

// A footprint's size is from its first element to its last, as a share of the memory.
static void sample_footprint(const otpu_sizes *config, lockstep_hits *hits, unsigned space,
                             bool is_write, uint64_t size) {
    bool is_dram = space == LOCKSTEP_OTPU_DRAM;
    uint64_t whole = is_dram ? config->dram_bytes : smaller(config->tmem_words, 1 << 17);
    if ((is_dram || space == LOCKSTEP_OTPU_TMEM) && size >= whole / 16)
        lockstep_hit(hits, BINS_FOOTPRINT, (lockstep_bin_at){is_dram, is_write, size >= whole / 2});
}

static void sample_footprints(const otpu_sizes *config, lockstep_hits *hits,
                              const effects *record) {
    for (const effects_region *read = record->reads;
         read && read < record->reads + record->read_count; read++)
        sample_footprint(config, hits, read->space, false,
                         (read->rows - 1) * read->stride + read->count);
    uint64_t lowest[LOCKSTEP_MAX_SPACES], past_highest[LOCKSTEP_MAX_SPACES] = {0};
    for (const effects_write *write = record->writes;
         write && write < record->writes + record->write_count; write++) {
        lowest[write->space] = past_highest[write->space]
                                   ? smaller(lowest[write->space], write->address)
                                   : write->address;
        past_highest[write->space] =
            larger(past_highest[write->space], write->address + write->count);
    }
    for (unsigned space = 0; space < LOCKSTEP_MAX_SPACES; space++)
        if (past_highest[space])
            sample_footprint(config, hits, space, true, past_highest[space] - lowest[space]);
}

static void on_retire(void *context, lockstep_hits *hits, const lockstep_retired *retired) {
    sampler *self = context;
    slice_sampler *slice = &self->slices[retired->slice];
    sample_shapes(self, hits, retired->instruction->words);
    if (has_notes(retired->instruction) && slice->executed - slice->retired++ <= MOST_IN_FLIGHT)
        sample_notes(hits, retired->instruction,
                     &slice->notes[(slice->retired - 1) % MOST_IN_FLIGHT]);
    sample_accumulators(hits, BINS_ACCUMULATOR, retired->effects, LOCKSTEP_OTPU_ACC);
    sample_footprints(&self->config, hits, retired->effects);
    sample_dependences(hits, &slice->window, retired);
}

static void *create(const lockstep_config *config) {
    otpu_sizes values = sizes_of(config);
    sampler *self = allocate_zeroed(1, sizeof *self + values.slices * sizeof *self->slices);
    self->config = values;
    return self;
}

static void destroy(void *context) {
    sampler *self = context;
    for (unsigned i = 0; i < self->config.slices; i++)
        dependence_window_free(&self->slices[i].window);
    free(self);
}

const lockstep_coverage coverage_otpu = {
    otpu_bin_families,        otpu_can_hold,         create, destroy,
    .on_execute = on_execute, .on_retire = on_retire};
