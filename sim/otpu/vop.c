// VOP: element-wise functions, OUTER and row reductions.
#include <inttypes.h>

#include "sim/otpu/execute.h"
#include "sim/otpu/fp32.h"

enum { OUTER_MAX_COLS = 256 };

// An operand that is not read from TMEM is an empty region. OUTER's `a` is its x.
typedef struct {
    uint32_t function, rows, cols, immediate;
    effects_region target, a, b;
} vop;

static bool check_fields(execution *run) {
    uint32_t function = field_of(run, OTPU_VOP_FUNCTION);
    if (!otpu_vop_is_known(function))
        return refuse_illegal(run, "VOP function %u is unknown", function);
    if (function == OTPU_VOP_OUTER && field_of(run, OTPU_VOP_BMODE) != OTPU_B_ROW)
        return refuse_illegal(run, "OUTER's bmode must be 1, one B for each row");
    if (function == OTPU_VOP_OUTER && field_of(run, OTPU_VOP_COLS) > OUTER_MAX_COLS)
        return refuse_illegal(run, "OUTER must have at most %d columns", OUTER_MAX_COLS);
    if (function == OTPU_VOP_ARGMAX && field_of(run, OTPU_VOP_ROWS) > 1 &&
        field_of(run, OTPU_VOP_DRS) < 2)
        return refuse_illegal(run, "ARGMAX writes two words a row, so drs must be at least 2");
    return true;
}

static vop decode(execution *run) {
    uint32_t function = field_of(run, OTPU_VOP_FUNCTION), bmode = field_of(run, OTPU_VOP_BMODE);
    uint32_t rows = field_of(run, OTPU_VOP_ROWS), cols = field_of(run, OTPU_VOP_COLS);
    vop op = {.function = function, .rows = rows, .cols = cols};
    op.target = tmem_rows(load_sum(run, OTPU_RA, 1), rows, otpu_vop_results(function, cols),
                          field_of(run, OTPU_VOP_DRS));
    if (function == OTPU_VOP_OUTER)
        op.a = op.target;
    else if (function != OTPU_VOP_FILL)
        op.a = tmem_rows(load_sum(run, OTPU_RB, 2), rows, cols, field_of(run, OTPU_VOP_ARS));
    bool uses_b = otpu_vop_uses_b(function);
    if (uses_b && bmode != OTPU_B_IMMEDIATE)
        op.b = tmem_rows(load_sum(run, OTPU_RC, 3), rows, bmode == OTPU_B_ROW ? 1 : cols,
                         bmode == OTPU_B_COLUMN ? 0 : field_of(run, OTPU_VOP_BRS));
    if ((uses_b && !op.b.rows) || function == OTPU_VOP_OUTER || function == OTPU_VOP_ARGMAX)
        op.immediate = load_sum(run, OTPU_RD, 7);
    return op;
}

// Settles the usual cases, apart and in place, without visiting each element.
static bool is_surely_safe(const vop *op, effects_region source) {
    effects_region target = op->target;
    if (!source.rows || region_end(source) <= target.address ||
        region_end(target) <= source.address)
        return true;
    return source.address == target.address && source.count == op->cols &&
           (op->rows == 1 || (source.stride == target.stride && source.stride >= op->cols));
}

static bool check_element(execution *run, word_set written, effects_region source, uint32_t r,
                          uint32_t c) {
    uint64_t address = region_row(source, r) + (source.count > 1 ? c : 0);
    return !source.rows || !word_set_has(written, address) ||
           refuse_illegal(run,
                          "VOP hazard: row %u, column %u reads TMEM word %" PRIu64
                          ", which an earlier element wrote",
                          r, c, address);
}

static bool check_hazards(execution *run, const vop *op) {
    if (is_surely_safe(op, op->a) && is_surely_safe(op, op->b))
        return true;
    word_set written = word_set_for(run, op->target);
    for (uint32_t r = 0; r < op->rows; r++) {
        for (uint32_t c = 0; c < op->cols; c++) {
            if (!check_element(run, written, op->a, r, c) ||
                !check_element(run, written, op->b, r, c))
                return false;
            if (!otpu_vop_is_reduction(op->function))
                word_set_add(written, region_row(op->target, r) + c);
        }
        for (uint64_t i = 0; i < op->target.count; i++)
            word_set_add(written, region_row(op->target, r) + i);
    }
    return true;
}

static row_operand operand_row(const execution *run, const vop *op, effects_region source,
                               uint32_t r) {
    if (!source.rows)
        return all_of(&op->immediate);
    return (row_operand){run->slice->tmem + region_row(source, r), source.count > 1};
}

static void find_argmax(const execution *run, const vop *op, const uint32_t *a, uint32_t *out) {
    out[0] = run->kernels->max(a, op->cols);
    uint32_t column = 0;
    while (fp32_ftz(a[column]) != out[0])
        column++;
    out[1] = fp32_from_integer((int32_t)(column + op->immediate));
}

static void compute_row(const execution *run, const vop *op, uint32_t r, uint32_t *out) {
    static const uint32_t one = FP32_ONE;
    row_operand a = operand_row(run, op, op->a, r), b = operand_row(run, op, op->b, r);
    switch (op->function) {
    case OTPU_VOP_RSUM:
        *out = run->kernels->dot(a.words, all_of(&one), op->cols);
        break;
    case OTPU_VOP_RMAX:
        *out = run->kernels->max(a.words, op->cols);
        break;
    case OTPU_VOP_RSSQ:
        *out = run->kernels->dot(a.words, a, op->cols);
        break;
    case OTPU_VOP_RDOT:
        *out = run->kernels->dot(a.words, b, op->cols);
        break;
    case OTPU_VOP_ARGMAX:
        find_argmax(run, op, a.words, out);
        break;
    default:
        run->kernels->map(op->function, out, a, b, op->cols);
    }
}

static bool execute_outer(execution *run, const vop *op) {
    const uint32_t *tmem = run->slice->tmem;
    uint32_t gate[OUTER_MAX_COLS], vector[OUTER_MAX_COLS], out[OUTER_MAX_COLS];
    uint32_t gates = has_flag(run, OTPU_OUTER_SCALAR_GATE) ? 1 : op->cols;
    if (has_flag(run, OTPU_OUTER_UNIT_GATE)) {
        gate[0] = FP32_ONE;
        gates = 1;
    } else {
        uint32_t address = load_sum(run, OTPU_RB, 2);
        if (!check_read(run, tmem_span(address, gates), "OUTER's gate"))
            return false;
        memcpy(gate, tmem + address, gates * sizeof *gate);
    }
    if (!check_read(run, tmem_span(op->immediate, op->cols), "OUTER's vector"))
        return false;
    memcpy(vector, tmem + op->immediate, op->cols * sizeof *vector);
    for (uint32_t r = 0; r < op->rows; r++) {
        run->kernels->update(out, tmem + region_row(op->target, r), (row_operand){gate, gates > 1},
                             tmem[region_row(op->b, r)], each_of(vector), op->cols);
        store_tmem(run, region_row(op->target, r), out, op->cols);
    }
    return true;
}

bool execute_vop(execution *run) {
    if (!check_fields(run))
        return false;
    if (!field_of(run, OTPU_VOP_ROWS) || !field_of(run, OTPU_VOP_COLS))
        return true;
    vop op = decode(run);
    if (!check_range(run, op.target, "VOP's destination") || !check_read(run, op.a, "VOP's A") ||
        !check_read(run, op.b, "VOP's B") ||
        !check_work(run, (uint64_t)op.rows * op.cols, OTPU_ELEMENT_LIMIT, "elements") ||
        !check_hazards(run, &op))
        return false;
    if (op.function == OTPU_VOP_OUTER)
        return execute_outer(run, &op);
    uint32_t *out = take_scratch(run, op.target.count, sizeof *out);
    for (uint32_t r = 0; r < op.rows; r++) {
        compute_row(run, &op, r, out);
        store_tmem(run, region_row(op.target, r), out, op.target.count);
    }
    return true;
}
