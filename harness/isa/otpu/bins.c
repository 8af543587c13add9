// The names of openTPU's bins, and why some cannot be reached.
#include "harness/isa/otpu/bins.h"

#include "harness/include/lockstep.h"
#include "harness/isa/accumulators.h"
#include "sim/support/alloc.h"

const uint8_t addressed_opcodes[] = {OTPU_LD,   OTPU_ST,  OTPU_RLD, OTPU_MM,
                                     OTPU_QACT, OTPU_QST, OTPU_VOP, OTPU_DSTEP};
static const char *const addressed[] = {"LD", "ST", "RLD", "MM", "QACT", "QST", "VOP", "DSTEP"};
static const char *const address_forms[] = {"absolute", "register", "wrapping"};

static const char *const zero[] = {"", "zero"};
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

static const char *const delays[] = {"to15", "to63", "to255", "more"};
static const char *const sharers[] = {"2", "3", "4", "5_or_more"};
static const char *const memories[] = {"tmem", "dram"};
static const char *const accesses[] = {"read", "write"};
static const char *const footprint_sizes[] = {"sixteenth", "half"};

uint32_t bin_opcode(const lockstep_bin *wanted) {
    static const uint8_t opcodes[BINS_COUNT] = {[BINS_STREAM] = OTPU_STREAM,
                                                [BINS_VOP] = OTPU_VOP,
                                                [BINS_ACCUMULATOR] = OTPU_MM,
                                                [BINS_LOOP] = OTPU_LOOP};
    if (wanted->family >= BINS_COUNT)
        return otpu_get(wanted->words, OTPU_OPCODE);
    if (wanted->family == BINS_ADDRESS)
        return addressed_opcodes[wanted->at[0]];
    return wanted->family == BINS_SHAPE ? dimension_opcode(wanted->at[0]) : opcodes[wanted->family];
}

static bool has_hardware(const lockstep_scope *scope, const lockstep_bin *candidate) {
    otpu_sizes config = sizes_of(scope->config);
    uint32_t opcode = bin_opcode(candidate);
    return opcode == OTPU_DSTEP ? config.has_dstep : opcode != OTPU_STREAM || config.has_stream;
}

static bool can_hold_mm(const otpu_sizes *config, uint32_t flags, uint32_t format) {
    const uint32_t accumulating = OTPU_MM_UNIT | OTPU_MM_ACC;
    if (flags & OTPU_MM_PAIR &&
        (!config->has_pair || config->mxu_columns < 2 || format == OTPU_INT8))
        return false;
    if (flags & OTPU_MM_ASCALE && (flags & accumulating) != accumulating)
        return false;
    return !(flags & OTPU_MM_RSC && format == OTPU_NVFP4);
}

// The others fault, need hardware that is absent, or have a flag that means nothing there.
bool otpu_can_hold(const lockstep_scope *scope, const uint32_t *words) {
    otpu_sizes config = sizes_of(scope->config);
    uint32_t flags = otpu_get(words, OTPU_FLAGS);
    switch (otpu_get(words, OTPU_OPCODE)) {
    case OTPU_MM:
        return can_hold_mm(&config, flags, otpu_get(words, OTPU_MM_FORMAT));
    case OTPU_QST:
        return (flags & (OTPU_QST_ROW | OTPU_QST_HALF)) != OTPU_QST_HALF;
    case OTPU_VOP:
        if (otpu_get(words, OTPU_VOP_FUNCTION) != OTPU_VOP_OUTER)
            return !(flags & (OTPU_OUTER_SCALAR_GATE | OTPU_OUTER_UNIT_GATE));
        return otpu_get(words, OTPU_VOP_BMODE) == OTPU_B_ROW &&
               flags != (OTPU_OUTER_SCALAR_GATE | OTPU_OUTER_UNIT_GATE);
    case OTPU_DSTEP:
        return config.has_dstep;
    case OTPU_STREAM:
        return config.has_stream && flags <= OTPU_STREAM_ZERO;
    default:
        return true;
    }
}

// Function 7 faults, as does OUTER with another bmode. An operand that is not read has no class.
static bool is_vop_reachable(const lockstep_scope *scope, const lockstep_bin *vop) {
    (void)scope;
    unsigned function = vop->at[0];
    if (function == OTPU_VOP_OUTER + 1 || (function == OTPU_VOP_OUTER && vop->at[1] != OTPU_B_ROW))
        return false;
    return vop->at[2] == OPERAND_A ? vop_reads_a(function) : otpu_vop_uses_b(function);
}

// Such as no N of 0, which faults, and no M above MCOLS unless ACT RAM has the rows.
static bool is_shape_reachable(const lockstep_scope *scope, const lockstep_bin *shape) {
    otpu_sizes config = sizes_of(scope->config);
    dimension_range range = dimension_range_of(&config, shape->at[0]);
    uint32_t size = dimension_size_at(range, shape->at[1]);
    return has_hardware(scope, shape) && (size || !scope->no_zero_counts) &&
           dimension_edge(range, size) == shape->at[1];
}

// Two units can only depend on each other through a memory that both use.
static bool is_dependence_reachable(const lockstep_scope *scope, const lockstep_bin *dependence) {
    enum { TMEM = 1, DRAM = 2, ACT = 4 };
    static const unsigned reads[] = {TMEM | DRAM, TMEM | DRAM | ACT, TMEM, TMEM, TMEM};
    static const unsigned writes[] = {TMEM | DRAM, TMEM, DRAM | ACT, TMEM, TMEM};
    (void)scope;
    unsigned kind = dependence->at[0];
    return (kind == DEPENDENCE_WAR ? reads : writes)[dependence->at[1]] &
           (kind == DEPENDENCE_RAW ? reads : writes)[dependence->at[2]];
}

const lockstep_bin_family otpu_bin_families[] = {
    [BINS_STREAM] = {"instructions",
                     "STREAM",
                     {LOCKSTEP_AXIS(zero), LOCKSTEP_AXIS(programs), LOCKSTEP_AXIS(stream_gates),
                      LOCKSTEP_AXIS(output)},
                     has_hardware},
    [BINS_VOP] = {"VOP operands",
                  "VOP",
                  {LOCKSTEP_AXIS(functions), LOCKSTEP_AXIS(b_modes), LOCKSTEP_AXIS(operands),
                   LOCKSTEP_AXIS(classes)},
                  is_vop_reachable},
    [BINS_SHAPE] = {"shapes",
                    "shape",
                    {LOCKSTEP_AXIS(dimension_names), LOCKSTEP_AXIS(edge_names)},
                    is_shape_reachable},
    [BINS_ADDRESS] = {"addresses",
                      "address",
                      {LOCKSTEP_AXIS(addressed), LOCKSTEP_AXIS(address_forms)},
                      has_hardware},
    [BINS_ACCUMULATOR] = {"accumulators",
                          "acc",
                          {LOCKSTEP_AXIS(accumulator_signs), LOCKSTEP_AXIS(accumulator_widths)},
                          NULL},
    [BINS_DEPENDENCE] = {"dependences",
                         "",
                         {LOCKSTEP_AXIS(kinds), LOCKSTEP_AXIS(units), LOCKSTEP_AXIS(units)},
                         is_dependence_reachable},
    [BINS_LOOP] = {"loops",
                   "LOOP",
                   {LOCKSTEP_AXIS(depths), LOCKSTEP_AXIS(trips), LOCKSTEP_AXIS(counted)},
                   NULL},
    [BINS_DELAY] = {"hazards", "delay", {LOCKSTEP_AXIS(kinds), LOCKSTEP_AXIS(delays)}, NULL},
    [BINS_SHARING] = {"hazards", "waits_for", {LOCKSTEP_AXIS(sharers)}, NULL},
    [BINS_NEIGHBOUR] = {"hazards", "same_beat", {LOCKSTEP_AXIS(memories)}, NULL},
    [BINS_FOOTPRINT] = {"footprints",
                        "footprint",
                        {LOCKSTEP_AXIS(memories), LOCKSTEP_AXIS(accesses),
                         LOCKSTEP_AXIS(footprint_sizes)},
                        NULL},
    {0}};
