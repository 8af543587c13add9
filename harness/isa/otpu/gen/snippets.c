// Chooses the next snippet.
#include "harness/isa/otpu/gen/snippets.h"

#include <string.h>

static const struct {
    void (*emit)(builder *self);
    uint8_t opcode, weight;
    uint8_t tmem_touches, dram_touches; // How often gen_touch follows, in percent.
} snippets[] = {{snippet_nop, OTPU_NOP, 1, 0, 0},        {snippet_li, OTPU_LI, 5, 0, 0},
                {snippet_addi, OTPU_ADDI, 5, 0, 0},      {snippet_rld, OTPU_RLD, 5, 0, 0},
                {snippet_ld, OTPU_LD, 8, 10, 15},        {snippet_st, OTPU_ST, 8, 10, 15},
                {snippet_waitw, OTPU_WAITW, 3, 10, 0},   {snippet_vop, OTPU_VOP, 42, 8, 0},
                {snippet_corner_vop, OTPU_VOP, 6, 0, 0}, {snippet_outer, OTPU_VOP, 3, 30, 0},
                {snippet_qact, OTPU_QACT, 6, 20, 0},     {snippet_qst, OTPU_QST, 5, 15, 25},
                {snippet_mm, OTPU_MM, 18, 12, 10},       {snippet_wide_mm, OTPU_MM, 1, 0, 0},
                {snippet_dstep, OTPU_DSTEP, 2, 40, 40},  {snippet_stream, OTPU_STREAM, 3, 30, 70}};

void gen_choose_snippet_weights(program_plan *plan) {
    static const uint8_t thirds[] = {1, 3, 3, 3, 3, 3, 3, 9};
    for (size_t i = 0; i < COUNT_OF(snippets); i++)
        plan->snippet_weights[i] =
            (uint8_t)(snippets[i].weight * thirds[rng_below(plan->random, COUNT_OF(thirds))] / 3);
}

static void emit_weighted(builder *self) {
    const uint8_t *weights = self->plan->snippet_weights;
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(snippets); i++)
        total += weights[i];
    size_t chosen = 0;
    for (uint32_t roll = between(self, 0, total - 1); roll >= weights[chosen]; chosen++)
        roll -= weights[chosen];
    snippets[chosen].emit(self);
    uint32_t eagerness = self->plan->profile == PROFILE_LARGE ? 5 : 1;
    if (chance(self, (uint32_t)smaller((uint64_t)eagerness * snippets[chosen].dram_touches, 70)))
        gen_touch(self, IN_DRAM);
    else if (chance(self, eagerness * snippets[chosen].tmem_touches))
        gen_touch(self, IN_TMEM);
}

static void emit_opcode(builder *self, uint32_t opcode) {
    for (size_t i = 0; i < COUNT_OF(snippets); i++)
        if (snippets[i].opcode == opcode) {
            snippets[i].emit(self);
            return;
        }
    if (opcode == OTPU_GATHER && self->plan->config.slices == 1)
        snippet_gather(self, 1);
    else
        emit_weighted(self);
}

void gen_on_unit(builder *self, unsigned unit) {
    static const uint8_t opcodes[][2] = {[LOCKSTEP_DMA] = {OTPU_LD, OTPU_ST},
                                         [LOCKSTEP_MXU] = {OTPU_MM, OTPU_MM},
                                         [LOCKSTEP_QUANTIZER] = {OTPU_QACT, OTPU_QST},
                                         [LOCKSTEP_VPU] = {OTPU_VOP, OTPU_VOP},
                                         [LOCKSTEP_COLLECTIVE] = {OTPU_GATHER, OTPU_RLD}};
    emit_opcode(self, opcodes[unit][between(self, 0, 1)]);
}

// With nothing else recent, the younger instruction lands on the older one's operands.
static void emit_dependent_pair(builder *self, unsigned older_unit, unsigned younger_unit) {
    memset(self->now.recent, 0, sizeof self->now.recent);
    gen_on_unit(self, older_unit);
    gen_on_unit(self, younger_unit);
}

void gen_any_snippet(builder *self) {
    const lockstep_bin *aim = self->plan->aim;
    if (gen_added_instruction(self))
        return;
    if (!aim)
        emit_weighted(self);
    else if (aim->family == BINS_DEPENDENCE)
        emit_dependent_pair(self, aim->at[1], aim->at[2]);
    else if (aim->family == BINS_ACCUMULATOR && chance(self, 50))
        snippet_wide_mm(self);
    else if ((aim->form && bin_opcode(aim) == OTPU_VOP &&
              otpu_get(aim->words, OTPU_VOP_FUNCTION) == OTPU_VOP_OUTER) ||
             (aim->family == BINS_VOP && aim->at[0] == OTPU_VOP_OUTER) ||
             (aim->family == BINS_SHAPE && aim->at[0] == OUTER_COLUMNS))
        snippet_outer(self);
    else
        emit_opcode(self, bin_opcode(aim));
}
