// The names of openTPU's bins, and why some cannot be reached.
#include "harness/isa/otpu/bins.h"

#include "harness/coverage/accumulators.h"
#include "harness/include/lockstep.h"
#include "harness/isa/otpu/sampler.h"
#include "sim/support/alloc.h"

const uint8_t plain_opcodes[] = {OTPU_NOP, OTPU_LI, OTPU_ADDI, OTPU_LOOP,
                                 OTPU_BAR, OTPU_LD, OTPU_ST,   OTPU_GATHER};
static const char *const plain[] = {"NOP", "LI", "ADDI", "LOOP", "BAR", "LD", "ST", "GATHER"};
const uint8_t addressed_opcodes[] = {OTPU_LD,   OTPU_ST,  OTPU_RLD, OTPU_MM,
                                     OTPU_QACT, OTPU_QST, OTPU_VOP, OTPU_DSTEP};
static const char *const addressed[] = {"LD", "ST", "RLD", "MM", "QACT", "QST", "VOP", "DSTEP"};
static const char *const address_forms[] = {"absolute", "register", "wrapping"};

static const char *const chain[] = {"", "chain"}, *const zero[] = {"", "zero"};
static const char *const raw[] = {"", "raw"}, *const mul[] = {"", "mul"};
static const char *const bound[] = {"", "bound"}, *const unit[] = {"", "unit"};
static const char *const acc[] = {"", "acc"}, *const rmax[] = {"", "rmax"};
static const char *const ascale[] = {"", "ascale"}, *const pair[] = {"", "pair"};
static const char *const rsc[] = {"", "rsc"}, *const row[] = {"", "row"};
static const char *const cscale[] = {"", "cscale"}, *const rscale[] = {"", "rscale"};
static const char *const dup[] = {"", "dup"}, *const half[] = {"", "half"};
static const char *const comparisons[] = {"eq", "ne", "ge2", "ge3"};
static const char *const formats[] = {"int8", "int4", "fp4", "nvfp4"};
static const char *const outer_gates[] = {"vector_gate", "scalar_gate", "unit_gate"};
static const char *const programs[] = {"gated_delta", "delta", "x", "a"};
static const char *const stream_gates[] = {"scalar_gate", "vector_gate", "unit_gate"};
static const char *const output[] = {"", "output"};

static const char *const functions[] = {
    "ADD",   "SUB", "RSUB", "MUL",     "MAX",  "MIN",  "OUTER", "7",    "COPY", "EXP2",  "RECIP",
    "RSQRT", "ABS", "FILL", "EXP2SUB", "LOG2", "RSUM", "RMAX",  "RSSQ", "RDOT", "ARGMAX"};
static const char *const b_modes[] = {"full", "row", "column", "imm"};
static const char *const operands[] = {"a", "b"};
static const char *const classes[] = {"zero", "minus_zero", "denormal", "normal", "inf", "nan"};

static const char *const kinds[] = {"RAW", "WAR", "WAW"};
static const char *const units[] = {"dma", "mxu", "quantizer", "vpu", "collective"};
static const char *const depths[] = {"depth1", "depth2", "depth3", "depth4"};
static const char *const trips[] = {"skipped", "once", "repeated"};
static const char *const counted[] = {"", "register"};

uint32_t bin_opcode(const bin *wanted) {
    static const uint8_t opcodes[] = {
        [BINS_HALT] = OTPU_HALT, [BINS_RLD] = OTPU_RLD,        [BINS_WAITW] = OTPU_WAITW,
        [BINS_MM] = OTPU_MM,     [BINS_QACT] = OTPU_QACT,      [BINS_QST] = OTPU_QST,
        [BINS_OUTER] = OTPU_VOP, [BINS_DSTEP] = OTPU_DSTEP,    [BINS_STREAM] = OTPU_STREAM,
        [BINS_VOP] = OTPU_VOP,   [BINS_ACCUMULATOR] = OTPU_MM, [BINS_LOOP] = OTPU_LOOP};
    if (wanted->family == BINS_PLAIN)
        return plain_opcodes[wanted->index];
    if (wanted->family == BINS_ADDRESS)
        return addressed_opcodes[wanted->at[0]];
    return wanted->family == BINS_SHAPE ? dimension_opcode(wanted->at[0]) : opcodes[wanted->family];
}

static bool has_hardware(const isa_config *values, const bin *candidate) {
    otpu_sizes config = sizes_of(values);
    uint32_t opcode = bin_opcode(candidate);
    return opcode == OTPU_DSTEP ? config.has_dstep : opcode != OTPU_STREAM || config.has_stream;
}

// The others fault, or need hardware that is absent.
static bool is_mm_reachable(const isa_config *values, const bin *mm) {
    otpu_sizes config = sizes_of(values);
    const unsigned accumulating = OTPU_MM_UNIT | OTPU_MM_ACC, flags = mm->index, format = mm->at[4];
    if (flags & OTPU_MM_PAIR && (!config.has_pair || config.mxu_columns < 2 || format == OTPU_INT8))
        return false;
    if (flags & OTPU_MM_ASCALE && (flags & accumulating) != accumulating)
        return false;
    return !(flags & OTPU_MM_RSC && format == OTPU_NVFP4);
}

// HALF without ROW faults.
static bool is_qst_reachable(const isa_config *values, const bin *qst) {
    (void)values;
    return qst->index != OTPU_QST_HALF;
}

// Function 7 faults, as does OUTER with another bmode. An operand that is not read has no class.
static bool is_vop_reachable(const isa_config *values, const bin *vop) {
    (void)values;
    unsigned function = vop->at[0];
    if (function == OTPU_VOP_OUTER + 1 || (function == OTPU_VOP_OUTER && vop->at[1] != OTPU_B_ROW))
        return false;
    return vop->at[2] == OPERAND_A ? vop_reads_a(function) : vop_reads_b(function);
}

// Such as no N of 0, which faults, and no M above MCOLS unless ACT RAM has the rows.
static bool is_shape_reachable(const isa_config *values, const bin *shape) {
    otpu_sizes config = sizes_of(values);
    dimension_range range = dimension_range_of(&config, shape->at[0]);
    uint32_t size = dimension_size_at(range, shape->at[1]);
    return has_hardware(values, shape) && dimension_edge(range, size) == shape->at[1];
}

// Two units can only depend on each other through a memory that both use.
static bool is_dependence_reachable(const isa_config *values, const bin *dependence) {
    enum { TMEM = 1, DRAM = 2, ACT = 4 };
    static const unsigned reads[] = {TMEM | DRAM, TMEM | DRAM | ACT, TMEM, TMEM, TMEM};
    static const unsigned writes[] = {TMEM | DRAM, TMEM, DRAM | ACT, TMEM, TMEM};
    (void)values;
    unsigned kind = dependence->at[0];
    return (kind == DEPENDENCE_WAR ? reads : writes)[dependence->at[1]] &
           (kind == DEPENDENCE_RAW ? reads : writes)[dependence->at[2]];
}

static const char instructions[] = "instructions";

static const bin_family families[] = {
    [BINS_PLAIN] = {instructions, "", {AXIS(plain)}},
    [BINS_HALT] = {instructions, "HALT", {AXIS(chain)}},
    [BINS_RLD] = {instructions, "RLD", {AXIS(raw), AXIS(mul), AXIS(bound)}},
    [BINS_WAITW] = {instructions, "WAITW", {AXIS(comparisons)}},
    [BINS_MM] = {instructions,
                 "MM",
                 {AXIS(unit), AXIS(acc), AXIS(rmax), AXIS(ascale), AXIS(formats), AXIS(pair),
                  AXIS(rsc)},
                 is_mm_reachable},
    [BINS_QACT] = {instructions, "QACT", {AXIS(row), AXIS(cscale), AXIS(rscale), AXIS(dup)}},
    [BINS_QST] = {instructions, "QST", {AXIS(row), AXIS(half)}, is_qst_reachable},
    [BINS_OUTER] = {instructions, "VOP.OUTER", {AXIS(outer_gates)}},
    [BINS_DSTEP] = {instructions, "DSTEP", {AXIS(zero)}, has_hardware},
    [BINS_STREAM] = {instructions,
                     "STREAM",
                     {AXIS(zero), AXIS(programs), AXIS(stream_gates), AXIS(output)},
                     has_hardware},
    [BINS_VOP] = {"VOP operands",
                  "VOP",
                  {AXIS(functions), AXIS(b_modes), AXIS(operands), AXIS(classes)},
                  is_vop_reachable},
    [BINS_SHAPE] = {"shapes",
                    "shape",
                    {AXIS(dimension_names), AXIS(edge_names)},
                    is_shape_reachable},
    [BINS_ADDRESS] = {"addresses", "address", {AXIS(addressed), AXIS(address_forms)}, has_hardware},
    [BINS_ACCUMULATOR] = {"accumulators",
                          "acc",
                          {AXIS(accumulator_signs), AXIS(accumulator_widths)}},
    [BINS_DEPENDENCE] = {"dependences",
                         "",
                         {AXIS(kinds), AXIS(units), AXIS(units)},
                         is_dependence_reachable},
    [BINS_LOOP] = {"loops", "LOOP", {AXIS(depths), AXIS(trips), AXIS(counted)}}};

const bin_catalog bins_otpu = {&isa_otpu, families, COUNT_OF(families), sampler_create,
                               sampler_destroy};
