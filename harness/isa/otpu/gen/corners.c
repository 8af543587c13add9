// VOPs on operands made for each other. Independent values almost never round at these corners.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"
#include "harness/isa/otpu/gen/vector.h"

enum { PAIRS = 16, SMALLEST_NORMAL = 0x00800000, LARGEST_FINITE = 0x7f7fffff };

static uint32_t nudged(builder *self, uint32_t bits) {
    uint32_t magnitude = fp32_abs(bits + between(self, 0, 2) - 1);
    return magnitude | (chance(self, 50) ? FP32_SIGN : 0);
}

// The product lands on the edge of the denormals or of infinity, or carries into the exponent.
static uint32_t factor_for(builder *self, uint32_t a) {
    static const uint32_t products[] = {SMALLEST_NORMAL, SMALLEST_NORMAL, LARGEST_FINITE, FP32_ONE};
    uint32_t product = products[between(self, 0, COUNT_OF(products) - 1)];
    return nudged(self, fp32_bits(fp32_value(product) / fp32_value(fp32_abs(a))));
}

// It cancels `a`, or is near half of its last place.
static uint32_t addend_for(builder *self, uint32_t a) {
    uint32_t exponent = (uint32_t)fp32_exponent(a), gap = between(self, 22, 27);
    if (chance(self, 35) || exponent <= gap) {
        uint32_t changes = chance(self, 50) ? 0 : any_word(self);
        return nudged(self, fp32_abs(a) ^ changes >> between(self, 8, 31));
    }
    uint32_t fraction = chance(self, 60) ? 0 : any_word(self) & FP32_FRACTION;
    return nudged(self, (exponent - gap) << FP32_FRACTION_BITS | fraction);
}

static void make_pair(builder *self, uint32_t function, uint32_t *a, uint32_t *b) {
    static const value_distribution distributions[] = {VALUES_ORDINARY, VALUES_ORDINARY,
                                                       VALUES_CLOSE,    VALUES_TINY,
                                                       VALUES_HUGE,     VALUES_BOUNDARIES};
    value_distribution distribution = distributions[between(self, 0, COUNT_OF(distributions) - 1)];
    *a =
        gen_value(self->plan->random,
                  otpu_vop_uses_b(function) || chance(self, 30) ? distribution : VALUES_BOUNDARIES);
    *b = function == OTPU_VOP_MUL ? factor_for(self, *a) : addend_for(self, *a);
    if (fp32_is_nan(*b))
        *b = FP32_NAN;
}

void snippet_corner_vop(builder *self) {
    static const uint8_t functions[] = {OTPU_VOP_ADD,   OTPU_VOP_SUB, OTPU_VOP_MUL,  OTPU_VOP_MUL,
                                        OTPU_VOP_MAX,   OTPU_VOP_MIN, OTPU_VOP_EXP2, OTPU_VOP_RECIP,
                                        OTPU_VOP_RSQRT, OTPU_VOP_LOG2};
    vop_draft vop = {functions[between(self, 0, COUNT_OF(functions) - 1)], OTPU_B_FULL, .rows = 1,
                     .columns = PAIRS};
    uint32_t values[2 * PAIRS];
    for (int i = 0; i < PAIRS; i++)
        make_pair(self, vop.function, &values[i], &values[PAIRS + i]);
    vop.a = gen_place(self, (placement){.size = COUNT_OF(values)});
    vop.b = gen_operand(self, vop.a.at.first + PAIRS);
    vop.target = gen_place(self, (placement){.size = PAIRS, .apart = {vop.a.at}});
    gen_load(self, (span){gen_constant(self, values, sizeof values, 4), sizeof values},
             vop.a.at.first);
    gen_emit_vop(self, &vop);
}
