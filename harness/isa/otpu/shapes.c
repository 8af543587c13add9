#include "harness/isa/otpu/shapes.h"

#include "harness/support/numbers.h"

enum { SUM_PARTIALS = 64, MOST_OUTER_COLUMNS = 256, MOST_STATE_ROWS = 256, MOST_STATE_UNITS = 4 };

const char *const dimension_names[] = {
    "LD.words", "ST.words",    "VOP.rows",    "VOP.cols",   "reduction.cols", "OUTER.cols",
    "MM.N",     "MM.M",        "MM.KB",       "QACT.rows",  "QACT.KB",        "QST.rows",
    "QST.KB",   "GATHER.rows", "GATHER.cols", "DSTEP.rows", "DSTEP.cols64"};
const char *const edge_names[] = {"zero", "one", "part", "whole", "ragged", "limit"};

static const struct {
    uint8_t opcode;
    otpu_field field;
} fields[] = {[LD_WORDS] = {OTPU_LD, OTPU_W3},
              [ST_WORDS] = {OTPU_ST, OTPU_W3},
              [VOP_ROWS] = {OTPU_VOP, OTPU_VOP_ROWS},
              [VOP_COLUMNS] = {OTPU_VOP, OTPU_VOP_COLS},
              [REDUCTION_COLUMNS] = {OTPU_VOP, OTPU_VOP_COLS},
              [OUTER_COLUMNS] = {OTPU_VOP, OTPU_VOP_COLS},
              [MM_COLUMNS] = {OTPU_MM, OTPU_MM_N},
              [MM_ROWS] = {OTPU_MM, OTPU_MM_M},
              [MM_BLOCKS] = {OTPU_MM, OTPU_MM_KB},
              [QACT_ROWS] = {OTPU_QACT, OTPU_QACT_ROWS},
              [QACT_BLOCKS] = {OTPU_QACT, OTPU_QACT_KB},
              [QST_ROWS] = {OTPU_QST, OTPU_QST_ROWS},
              [QST_BLOCKS] = {OTPU_QST, OTPU_QST_KB},
              [GATHER_ROWS] = {OTPU_GATHER, OTPU_GATHER_ROWS},
              [GATHER_COLUMNS] = {OTPU_GATHER, OTPU_GATHER_COLS},
              [STATE_ROWS] = {OTPU_DSTEP, OTPU_DSTEP_ROWS},
              [STATE_COLUMNS] = {OTPU_DSTEP, OTPU_DSTEP_COLS}};

static uint32_t key(const lockstep_config *config, const char *name) {
    return (uint32_t)lockstep_config_get(config, name, 0);
}

otpu_sizes sizes_of(const lockstep_config *config) {
    bool can_stream = key(config, "LANES") == 8;
    return (otpu_sizes){key(config, "S"),
                        key(config, "D"),
                        key(config, "MCOLS"),
                        key(config, "ACT_ROWS"),
                        key(config, "ACT_BLOCKS"),
                        key(config, "LANES"),
                        key(config, "TMEM_WORDS"),
                        lockstep_config_get(config, "DRAM_BYTES", 0),
                        key(config, "IMEM_WORDS"),
                        key(config, "PAIR"),
                        can_stream && key(config, "DSTEP"),
                        can_stream && key(config, "STREAM")};
}

uint32_t dimension_opcode(otpu_dimension dimension) {
    return fields[dimension].opcode;
}

static otpu_dimension columns_of(uint32_t function) {
    if (function == OTPU_VOP_OUTER)
        return OUTER_COLUMNS;
    return function < OTPU_VOP_RSUM ? VOP_COLUMNS : REDUCTION_COLUMNS;
}

bool dimension_size(otpu_dimension dimension, const uint32_t *words, uint32_t *size) {
    if (otpu_get(words, OTPU_OPCODE) != fields[dimension].opcode)
        return false;
    *size = otpu_get(words, fields[dimension].field) /
            (dimension == STATE_COLUMNS ? STATE_COLUMN_UNIT : 1);
    bool is_vop_columns = dimension >= VOP_COLUMNS && dimension <= OUTER_COLUMNS;
    return !is_vop_columns || dimension == columns_of(otpu_get(words, OTPU_VOP_FUNCTION));
}

dimension_range dimension_range_of(const otpu_sizes *config, otpu_dimension dimension) {
    uint32_t widest = otpu_field_maximum(fields[dimension].field);
    uint32_t act_rows = (uint32_t)smaller(config->act_rows, widest);
    uint32_t act_blocks = (uint32_t)smaller(config->act_blocks, widest);
    switch (dimension) {
    case VOP_ROWS:
    case QST_ROWS:
    case QST_BLOCKS:
    case GATHER_ROWS:
        return (dimension_range){0, widest, 0, false};
    case REDUCTION_COLUMNS:
        return (dimension_range){0, widest, SUM_PARTIALS, false};
    case OUTER_COLUMNS:
        return (dimension_range){0, MOST_OUTER_COLUMNS, config->lanes, true};
    case MM_COLUMNS:
        return (dimension_range){1, widest, config->lanes, false};
    case MM_ROWS:
    case QACT_ROWS:
        return (dimension_range){dimension == MM_ROWS, act_rows, config->mxu_columns, true};
    case MM_BLOCKS:
    case QACT_BLOCKS:
        return (dimension_range){dimension == MM_BLOCKS, act_blocks, 0, true};
    case STATE_ROWS:
        return (dimension_range){1, MOST_STATE_ROWS, config->lanes, true};
    case STATE_COLUMNS:
        return (dimension_range){1, MOST_STATE_UNITS, 0, true};
    default:
        return (dimension_range){0, widest, config->lanes, false};
    }
}

otpu_edge dimension_edge(dimension_range range, uint32_t size) {
    if (size <= 1)
        return size ? EDGE_ONE : EDGE_ZERO;
    if (range.is_limited && size == range.most)
        return EDGE_LIMIT;
    if (!range.tile || size < range.tile)
        return EDGE_PART;
    return size % range.tile ? EDGE_RAGGED : EDGE_WHOLE;
}

uint32_t dimension_size_at(dimension_range range, otpu_edge edge) {
    const uint32_t sizes[] = {0, 1, 2, (uint32_t)larger(range.tile, 2), range.tile + 1, range.most};
    return (uint32_t)smaller(larger(sizes[edge], range.least), range.most);
}
