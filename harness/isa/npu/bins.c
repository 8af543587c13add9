#include "harness/isa/npu/bins.h"

#include <stdlib.h>
#include <string.h>

#include "harness/include/lockstep.h"
#include "harness/isa/accumulators.h"
#include "harness/isa/npu/open_points.h"
#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

// A cycle each to take a computation and to compute, and one for each lane.
enum { UNHELD_CYCLES = 2 + NPU_LANES };

static const char *const commands[] = {"LOAD_W", "LOAD_A",   "COMPUTE", "COMPUTE_ACC",
                                       "SWAP",   "SET_PREC", "ignored", "NOP"};
static const char *const loads[] = {"LOAD_W", "LOAD_A"};
static const char *const precisions[] = {"int8", "int16"};
static const char *const backpressure[] = {"", "held"};
static const char *const values[] = {"lowest", "minus_one", "zero", "highest", "other"};

static const char *const rows[] = {"row0",  "row1",  "row2",  "row3", "row4",  "row5",
                                   "row6",  "row7",  "row8",  "row9", "row10", "row11",
                                   "row12", "row13", "row14", "row15"};
static const char *const columns[] = {"col0",  "col1",  "col2",  "col3", "col4",  "col5",
                                      "col6",  "col7",  "col8",  "col9", "col10", "col11",
                                      "col12", "col13", "col14", "col15"};
static const char *const row_widths[] = {"40bits", "44bits", "48bits"};
static const char *const extreme_pairs[] = {"lowest_lowest", "lowest_highest"};
static const char *const counts[] = {"64", "256", "1024", "4096"};
static const char *const waits[] = {"stall", "idle"};

static bool is_issued(const lockstep_scope *scope, unsigned command) {
    return command != NPU_RESERVED || scope->promised & OPEN_IGNORED_ENCODINGS;
}

static bool is_run_reachable(const lockstep_scope *scope, const lockstep_bin *run) {
    return is_issued(scope, run->at[0]);
}

// Only a computation hands over results, so nothing else can be held up.
static bool is_pair_reachable(const lockstep_scope *scope, const lockstep_bin *pair) {
    return is_issued(scope, pair->at[0]) && is_issued(scope, pair->at[1]) &&
           (!pair->at[3] || pair->at[0] == NPU_COMPUTE || pair->at[0] == NPU_COMPUTE_ACC);
}

static const lockstep_bin_family families[] = {
    [BINS_NPU_PAIR] = {"command pairs",
                       "pair",
                       {LOCKSTEP_AXIS(commands), LOCKSTEP_AXIS(commands), LOCKSTEP_AXIS(precisions),
                        LOCKSTEP_AXIS(backpressure)},
                       is_pair_reachable},
    [BINS_NPU_DATA] = {"data",
                       "",
                       {LOCKSTEP_AXIS(loads), LOCKSTEP_AXIS(precisions), LOCKSTEP_AXIS(values)},
                       NULL},
    [BINS_NPU_ACCUMULATOR] = {"accumulators",
                              "acc",
                              {LOCKSTEP_AXIS(accumulator_signs), LOCKSTEP_AXIS(accumulator_widths)},
                              NULL},
    [BINS_NPU_ROW_WIDTH] = {"accumulator rows",
                            "acc",
                            {LOCKSTEP_AXIS(rows), LOCKSTEP_AXIS(accumulator_signs),
                             LOCKSTEP_AXIS(row_widths)},
                            NULL},
    [BINS_NPU_MULTIPLIER] = {"multipliers",
                             "mac",
                             {LOCKSTEP_AXIS(rows), LOCKSTEP_AXIS(columns),
                              LOCKSTEP_AXIS(extreme_pairs)},
                             NULL},
    [BINS_NPU_WHOLE_ROW] = {"whole rows",
                            "all",
                            {LOCKSTEP_AXIS(rows), LOCKSTEP_AXIS(precisions),
                             LOCKSTEP_AXIS(extreme_pairs)},
                            NULL},
    [BINS_NPU_RUN] = {"runs of a command",
                      "run",
                      {LOCKSTEP_AXIS(commands), LOCKSTEP_AXIS(counts)},
                      is_run_reachable},
    [BINS_NPU_WAIT] = {"long waits", "", {LOCKSTEP_AXIS(waits), LOCKSTEP_AXIS(counts)}, NULL},
    {0}};

typedef struct {
    bool has_previous, was_previous_held;
    unsigned previous, precision, bank;
    uint64_t repeats, previous_done;
    int16_t weights[2][NPU_LANES][NPU_LANES], activations[NPU_LANES];
    bool has_new_operands;
} npu_sampler;

// A reset ends a pair.
static void on_begin(void *context, unsigned slice) {
    (void)slice;
    *(npu_sampler *)context = (npu_sampler){.precision = NPU_INT8};
}

static unsigned value_class(int value, unsigned precision) {
    int lowest = precision == NPU_INT16 ? -8192 : -128;
    if (value == lowest || value == -lowest - 1)
        return value < 0 ? DATA_LOWEST : DATA_HIGHEST;
    return value == -1 ? DATA_MINUS_ONE : value == 0 ? DATA_ZERO : DATA_OTHER;
}

// Hits every count that `reached` has come to.
static void sample_count(lockstep_hits *hits, unsigned family, unsigned what, uint64_t reached) {
    for (unsigned k = 0; k < COUNT_OF(counts) && reached >> (6 + 2 * k); k++)
        lockstep_hit(hits, family, (lockstep_bin_at){what, k});
}

static void sample_row_widths(lockstep_hits *hits, const effects *record) {
    for (const effects_write *write = record->writes;
         write && write < record->writes + record->write_count; write++)
        for (unsigned k = 0;
             write->space == LOCKSTEP_NPU_ACC && k < write->count && write->address + k < NPU_LANES;
             k++) {
            uint64_t bits;
            memcpy(&bits, record->data + write->offset + k * sizeof bits, sizeof bits);
            unsigned is_negative = bits >> 47 & 1;
            uint64_t magnitude = (is_negative ? ~bits : bits) << 16 >> 16;
            if (magnitude >> 38)
                lockstep_hit(hits, BINS_NPU_ROW_WIDTH,
                             (lockstep_bin_at){(unsigned)write->address + k, is_negative,
                                               magnitude >> 46 ? 2 : magnitude >> 42 != 0});
        }
}

// The position in `extreme_pairs`, or past it.
static unsigned extreme_pair(int weight, int activation, unsigned precision) {
    unsigned a = value_class(weight, precision), b = value_class(activation, precision);
    unsigned other = a == DATA_LOWEST ? b : b == DATA_LOWEST ? a : DATA_OTHER;
    return other == DATA_LOWEST ? 0 : other == DATA_HIGHEST ? 1 : COUNT_OF(extreme_pairs);
}

static void sample_multipliers(const npu_sampler *self, lockstep_hits *hits) {
    unsigned in_row[NPU_LANES][COUNT_OF(extreme_pairs) + 1] = {0};
    for (unsigned column = 0; column < NPU_LANES; column++) {
        unsigned kind = value_class(self->activations[column], self->precision);
        for (unsigned row = 0; (kind == DATA_LOWEST || kind == DATA_HIGHEST) && row < NPU_LANES;
             row++) {
            unsigned pair = extreme_pair(self->weights[self->bank][row][column],
                                         self->activations[column], self->precision);
            if (pair == COUNT_OF(extreme_pairs))
                continue;
            if (self->precision == NPU_INT16)
                lockstep_hit(hits, BINS_NPU_MULTIPLIER, (lockstep_bin_at){row, column, pair});
            if (++in_row[row][pair] == NPU_LANES)
                lockstep_hit(hits, BINS_NPU_WHOLE_ROW,
                             (lockstep_bin_at){row, self->precision, pair});
        }
    }
}

static void follow_operands(npu_sampler *self, lockstep_hits *hits, uint32_t word) {
    unsigned command = npu_command(word);
    int16_t data = (int16_t)npu_data(word, self->precision);
    bool computes = command == NPU_COMPUTE || command == NPU_COMPUTE_ACC;
    if (command == NPU_LOAD_W)
        self->weights[!self->bank][npu_row(word)][npu_column(word)] = data;
    if (command == NPU_LOAD_A)
        self->activations[npu_column(word)] = data;
    self->bank ^= command == NPU_SWAP;
    if (computes && self->has_new_operands)
        sample_multipliers(self, hits);
    self->has_new_operands = !computes;
}

static void on_retire(void *context, lockstep_hits *hits, const lockstep_retired *retired) {
    npu_sampler *self = context;
    uint32_t word = retired->instruction->words[0];
    unsigned command = npu_command(word);
    if (self->has_previous)
        lockstep_hit(
            hits, BINS_NPU_PAIR,
            (lockstep_bin_at){self->previous, command, self->precision, self->was_previous_held});
    if (command == NPU_LOAD_W || command == NPU_LOAD_A)
        lockstep_hit(
            hits, BINS_NPU_DATA,
            (lockstep_bin_at){command, self->precision,
                              value_class(npu_data(word, self->precision), self->precision)});
    if (command == NPU_SET_PREC)
        self->precision = npu_precision(word);
    sample_accumulators(hits, BINS_NPU_ACCUMULATOR, retired->effects, LOCKSTEP_NPU_ACC);
    sample_row_widths(hits, retired->effects);
    follow_operands(self, hits, word);
    self->repeats = self->has_previous && command == self->previous ? self->repeats + 1 : 1;
    sample_count(hits, BINS_NPU_RUN, command, self->repeats);
    sample_count(hits, BINS_NPU_WAIT, 0, retired->done_cycle - retired->issue_cycle);
    if (self->has_previous)
        sample_count(hits, BINS_NPU_WAIT, 1,
                     retired->issue_cycle - smaller(retired->issue_cycle, self->previous_done));
    self->previous_done = retired->done_cycle;
    self->has_previous = true;
    self->previous = command;
    self->was_previous_held = retired->done_cycle - retired->issue_cycle > UNHELD_CYCLES;
}

static void *create(const lockstep_config *config) {
    (void)config;
    return allocate_zeroed(1, sizeof(npu_sampler));
}

const lockstep_coverage coverage_npu = {families, .create = create, .destroy = free,
                                        .on_begin = on_begin, .on_retire = on_retire};
