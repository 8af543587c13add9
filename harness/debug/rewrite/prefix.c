#include "harness/debug/rewrite/rewrite.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness/debug/rewrite/code.h"

// A CHAIN clears the registers, so any two will do.
enum { CHAIN_ADDRESS_REGISTER = 1, CHAIN_COUNT_REGISTER = 2 };

typedef struct {
    byte_buffer executed;  // The present program by pc; what never ran stays zero.
    uint32_t loop_pcs[4];  // Of the loops that enclose the next instruction.
    instruction last;      // The last one executed.
    byte_buffer *programs; // Those already cut, in order.
    size_t program_count, program_capacity;
} slice_capture;

typedef struct {
    const isa *isa;
    const lockstep_editor *rules;
    size_t run;
    slice_capture slices[ISA_MAX_SLICES];
    spare_dram spare;
    uint64_t write_sums[ISA_MAX_SLICES];
} capture;

static void forget_slices(capture *self) {
    for (slice_capture *slice = self->slices; slice < self->slices + ISA_MAX_SLICES; slice++) {
        for (size_t i = 0; i < slice->program_count; i++)
            buffer_free(&slice->programs[i]);
        free(slice->programs);
        buffer_free(&slice->executed);
        *slice = (slice_capture){0};
    }
}

static uint32_t *executed_at(const capture *self, slice_capture *slice, size_t pc) {
    while (code_length(&slice->executed, self->isa) <= pc)
        code_add(&slice->executed, self->isa);
    return (uint32_t *)slice->executed.bytes + pc * self->isa->instruction_words;
}

static void copy_code(const capture *self, slice_capture *slice, size_t first, size_t end,
                      byte_buffer *to) {
    for (size_t pc = first; pc < end; pc++)
        memcpy(code_add(to, self->isa), executed_at(self, slice, pc),
               self->isa->instruction_words * sizeof(uint32_t));
}

// Ends the slice's present program just before `next`.
static void cut_program(const capture *self, slice_capture *slice, const instruction *next) {
    byte_buffer code = {0};
    size_t from = 0;
    for (unsigned depth = 0; depth < next->loop_depth; depth++) {
        size_t loop = slice->loop_pcs[depth];
        uint32_t length = self->rules->loop_length(executed_at(self, slice, loop));
        copy_code(self, slice, from, loop, &code);
        from = loop + 1;
        if (next->iterations[depth]) {
            self->rules->make_loop(code_add(&code, self->isa), length, next->iterations[depth]);
            copy_code(self, slice, from, from + length, &code);
        }
    }
    copy_code(self, slice, from, next->pc, &code);
    slice->programs = reserve_array(slice->programs, &slice->program_capacity,
                                    slice->program_count + 1, sizeof code);
    slice->programs[slice->program_count++] = code;
    slice->executed.size = 0;
}

static bool sum_writes(void *context, const model_step *step) {
    capture *self = context;
    uint64_t *sum = &self->write_sums[step->slice];
    for (size_t i = 0; i < step->effects->write_count; i++) {
        const effects_write *write = &step->effects->writes[i];
        if (write->space != self->isa->register_space)
            *sum = crc32_z(*sum + write->address, step->effects->data + write->offset,
                           (size_t)write->count * write->element_bytes);
    }
    return true;
}

static bool capture_step(void *context, const model_step *step) {
    capture *self = context;
    if (step->run != self->run)
        forget_slices(self);
    self->run = step->run;
    slice_capture *slice = &self->slices[step->slice];
    const instruction *done = step->instruction;
    slice->last = *done;
    memcpy(executed_at(self, slice, done->pc), done->words,
           self->isa->instruction_words * sizeof(uint32_t));
    if (self->rules->loop_length && self->rules->loop_length(done->words) &&
        done->loop_depth < COUNT_OF(slice->loop_pcs))
        slice->loop_pcs[done->loop_depth] = done->pc;
    if (done->role == ROLE_CHAIN)
        cut_program(self, slice, done);
    spare_dram_note(&self->spare, step->slice, step->effects);
    return sum_writes(self, step);
}

static void capture_stream(capture *self, const test_case *source, uint64_t length) {
    *self = (capture){
        .isa = source->isa, .rules = source->isa->editor, .spare = spare_dram_start(source)};
    machine *model = machine_create(source);
    model_run(source, model,
              &(model_run_options){.length = known_number(length),
                                   .for_hardware = true,
                                   .visitor = {NULL, capture_step, self}});
    for (unsigned number = 0; number < source->slice_count; number++) {
        slice_capture *slice = &self->slices[number];
        instruction next;
        if (machine_fetch(model, number, &next) != STEP_DONE) {
            next = slice->last;
            next.pc += next.role != ROLE_HALT && slice->executed.size;
        }
        cut_program(self, slice, &next);
    }
    machine_destroy(model);
}

// From the last program back, since each must say where the next one is and how long.
static bool link_programs(capture *self, test_case *cut, unsigned slice, size_t first) {
    const lockstep_editor *rules = self->rules;
    byte_buffer *programs = self->slices[slice].programs;
    size_t last = self->slices[slice].program_count - 1;
    if (!self->isa->is_streamed)
        isa_make_halt(self->isa, code_add(&programs[last], self->isa));
    for (byte_buffer *next = &programs[last]; next > &programs[first]; next--) {
        uint32_t address;
        if (!code_fits(next, cut) || !spare_dram_claim(&self->spare, slice, next->size, &address))
            return false;
        sparse_memory_write(cut->slices[slice].dram, address, next->bytes, next->size);
        rules->make_constant(code_add(next - 1, self->isa), CHAIN_ADDRESS_REGISTER, address);
        rules->make_constant(code_add(next - 1, self->isa), CHAIN_COUNT_REGISTER,
                             (uint32_t)code_length(next, self->isa));
        rules->make_chain(code_add(next - 1, self->isa), CHAIN_ADDRESS_REGISTER,
                          CHAIN_COUNT_REGISTER);
    }
    code_append_to_case(&programs[first], cut, slice);
    return code_fits(&programs[first], cut);
}

// Overlapping loops, or a program that reads its own code, can defeat the cut.
static bool writes_the_same(const capture *original, const test_case *cut, uint64_t length) {
    enum { STEPS_PER_CHAIN = 3 };
    capture check = {.isa = cut->isa};
    model_outcome outcome = model_walk(
        cut, (length + 2 * (uint64_t)cut->slice_count) * STEPS_PER_CHAIN, sum_writes, &check);
    return outcome.ending == MODEL_HALTED &&
           memcmp(check.write_sums, original->write_sums, sizeof check.write_sums) == 0;
}

static test_case *build(const test_case *source, uint64_t length, bool keeps_chains) {
    capture self;
    capture_stream(&self, source, length);
    test_case *cut = case_copy(source);
    cut->run_count = self.run + 1;
    bool fits = true;
    for (unsigned slice = 0; slice < cut->slice_count && fits; slice++) {
        cut->slices[slice].word_count = cut->runs[self.run].first_word[slice];
        fits = link_programs(&self, cut, slice,
                             keeps_chains ? 0 : self.slices[slice].program_count - 1);
    }
    if (!fits || (keeps_chains && !writes_the_same(&self, cut, length))) {
        case_destroy(cut);
        cut = NULL;
    }
    forget_slices(&self);
    spare_dram_free(&self.spare);
    return cut;
}

test_case *prefix_case(const test_case *source, uint64_t length) {
    return build(source, length, true);
}

test_case *prefix_last_program(const test_case *source, uint64_t length) {
    return build(source, length, false);
}
