// Where operands go.
//
// The real quantizer differs from the model on a NaN other than 7FC00000. So memory is clean, and
// never holds such an odd NaN, or raw. Arithmetic makes none; an instruction that passes bits
// through writes to raw memory unless all that it read was clean.
#ifndef HARNESS_ISA_OTPU_GEN_MEMORY_H
#define HARNESS_ISA_OTPU_GEN_MEMORY_H

#include "harness/isa/otpu/gen/builder.h"
#include "harness/isa/otpu/gen/values.h"

typedef enum { ZONE_ANY, ZONE_CLEAN, ZONE_RAW } zone;

typedef struct {
    memory_kind memory;
    zone zone;
    uint64_t size;
    uint32_t alignment; // 0: any.
    bool may_move;      // It may follow the loop's cursor.
    span apart[2];      // What it must not meet.
} placement;

static inline zone zone_for_result(bool is_clean) {
    return is_clean ? ZONE_ANY : ZONE_RAW;
}

bool spans_meet(span a, span b);

bool gen_plan_layout(program_plan *plan, failure *why);
void gen_fill_dram(builder *self);

// Mostly on or against what recent instructions used, which makes the dependences.
operand gen_place(builder *self, placement wanted);
// TMEM to read. An LD may first put fresh values there, which keeps NaN from spreading.
operand gen_place_source(builder *self, placement wanted);
// Two rows at opposite ends of DRAM, so that their footprint needs the high bits. Returns the
// stride.
uint32_t gen_place_far_rows(builder *self, placement row, operand *first);
zone gen_source_zone(builder *self);
void gen_note_use(builder *self, memory_kind memory, span used);
bool gen_is_clean(const builder *self, memory_kind memory, span at);
bool gen_is_raw(const builder *self, span tmem);

value_distribution gen_distribution(builder *self);
// Up to `words` of the distribution's values in DRAM.
span gen_distribution_span(builder *self, value_distribution distribution, uint64_t words);
void gen_load(builder *self, span dram, uint64_t tmem);

// Puts `bytes` in DRAM that nothing else uses, and returns the address.
uint64_t gen_constant(builder *self, const void *bytes, uint64_t size, uint32_t alignment);

#endif
