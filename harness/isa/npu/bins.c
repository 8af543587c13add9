#include "harness/isa/npu/bins.h"

#include <stdlib.h>

#include "harness/include/lockstep.h"
#include "harness/isa/accumulators.h"
#include "sim/npu/encoding.h"
#include "sim/support/alloc.h"

// A cycle each to take a computation and to compute, and one for each lane.
enum { UNHELD_CYCLES = 2 + NPU_LANES };

static const char *const commands[] = {"LOAD_W", "LOAD_A",   "COMPUTE", "COMPUTE_ACC",
                                       "SWAP",   "SET_PREC", "ignored", "NOP"};
static const char *const loads[] = {"LOAD_W", "LOAD_A"};
static const char *const precisions[] = {"int8", "int16"};
static const char *const backpressure[] = {"", "held"};
static const char *const values[] = {"lowest", "minus_one", "zero", "highest", "other"};

// Only a computation hands over results, so nothing else can be held up.
static bool is_pair_reachable(const lockstep_scope *scope, const lockstep_bin *pair) {
    (void)scope;
    return !pair->at[3] || pair->at[0] == NPU_COMPUTE || pair->at[0] == NPU_COMPUTE_ACC;
}

static const lockstep_bin_family families[] = {
    [BINS_NPU_PAIR] = {"command pairs",
                       "pair",
                       {LOCKSTEP_AXIS(commands), LOCKSTEP_AXIS(commands), LOCKSTEP_AXIS(precisions),
                        LOCKSTEP_AXIS(backpressure)},
                       is_pair_reachable},
    [BINS_NPU_DATA] = {"data",
                       "",
                       {LOCKSTEP_AXIS(loads), LOCKSTEP_AXIS(precisions), LOCKSTEP_AXIS(values)}},
    [BINS_NPU_ACCUMULATOR] = {"accumulators",
                              "acc",
                              {LOCKSTEP_AXIS(accumulator_signs),
                               LOCKSTEP_AXIS(accumulator_widths)}},
    {0}};

typedef struct {
    bool has_previous, was_previous_held;
    unsigned previous, precision;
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
