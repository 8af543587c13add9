// A snippet is one instruction, with those that prepare its operands. It gives up through
// require().
#ifndef HARNESS_ISA_OTPU_GEN_SNIPPETS_H
#define HARNESS_ISA_OTPU_GEN_SNIPPETS_H

#include "harness/isa/otpu/gen/builder.h"

enum { INSTRUCTION_BYTES = 4 * OTPU_WORDS, MOST_STATIC_INSTRUCTIONS = 3000 };

void snippet_nop(builder *self);
void snippet_li(builder *self);
void snippet_addi(builder *self);
void snippet_rld(builder *self);
void snippet_ld(builder *self);
void snippet_st(builder *self);
void snippet_waitw(builder *self);
void snippet_vop(builder *self);
void snippet_corner_vop(builder *self);
void snippet_outer(builder *self);
void snippet_qact(builder *self);
void snippet_qst(builder *self);
void snippet_mm(builder *self);
void snippet_wide_mm(builder *self);
void snippet_dstep(builder *self);
void snippet_stream(builder *self);

// One instruction in each of the slices, which are all there are.
void snippet_bar(builder *slices, unsigned count);
void snippet_gather(builder *slices, unsigned count);

// Now and then, one of the instructions that the reference adds. Returns whether it made one.
bool gen_added_instruction(builder *self);

void gen_choose_snippet_weights(program_plan *plan);
// Any one of the single-slice snippets, or those that the plan's aim asks for.
void gen_any_snippet(builder *self);

void gen_on_unit(builder *self, unsigned unit);
// One pair of dependent instructions, at every delay up to a few hundred cycles.
void gen_delay_sweep(builder *self);

void gen_touch(builder *self, memory_kind memory);

// Emits a QACT that makes `tile`.
void gen_quantize_tile(builder *self, act_tile tile);
// Likewise for MM with PAIR, which needs one scale in rows j and j + M.
void gen_quantize_pairs(builder *self, act_tile tile);
void gen_note_tile(builder *self, act_tile tile);
uint32_t gen_first_block(builder *self, uint32_t blocks);
// Emits an instruction that gives each of these TMEM words the clean `value`.
void gen_fill(builder *self, span tmem, uint32_t value);

#endif
