// The NPU model as an instruction set.
#include <stdlib.h>

#include "harness/include/lockstep_isa.h"
#include "harness/isa/npu/bins.h"
#include "harness/isa/npu/open_points.h"
#include "sim/npu/npu.h"
#include "sim/support/alloc.h"

_Static_assert((int)LOCKSTEP_NPU_WEIGHT == NPU_SPACE_WEIGHT &&
                   (int)LOCKSTEP_NPU_ACTIVATION == NPU_SPACE_ACTIVATION &&
                   (int)LOCKSTEP_NPU_BANK == NPU_SPACE_BANK &&
                   (int)LOCKSTEP_NPU_PRECISION == NPU_SPACE_PRECISION &&
                   (int)LOCKSTEP_NPU_ACC == NPU_SPACE_ACC &&
                   (int)LOCKSTEP_NPU_RESULT == NPU_SPACE_RESULT,
               "the probes and the model number spaces alike");

// A row gives its first members by position, and leaves out those that are zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define SIGNED .format = LOCKSTEP_VALUE_SIGNED, .owner = LOCKSTEP_OWNER_FIXED_UNIT
#define MODE .size = 1, .group = "mode", .owner = LOCKSTEP_OWNER_FIXED_UNIT

static const lockstep_space spaces[] = {
    {"weight", 16, SIGNED, .axes = {{"bank", 2}, {"row", NPU_LANES}, {"column", NPU_LANES}}},
    {"activation", 16, SIGNED, .axes = {{"column", NPU_LANES}}},
    {"bank", 8, MODE},
    {"precision", 8, MODE},
    {"acc", 48, SIGNED, .axes = {{"row", NPU_LANES}}},
    {"result", 32, SIGNED, .use = LOCKSTEP_OUTPUT, .axes = {{"lane", NPU_LANES}}},
    {0}};

static const char *const units[] = {"NPU", NULL};

static void *create(lockstep_model *model) {
    (void)model;
    return allocate_zeroed(1, sizeof(npu_model));
}

static void destroy(lockstep_model *model) {
    free(model->state);
}

static void reset(lockstep_model *model) {
    *(npu_model *)model->state = (npu_model){0};
}

// Every word is legal, and runs on every NPU.
static lockstep_status step(lockstep_model *model) {
    npu_step(model->state, *model->words, model->record);
    return LOCKSTEP_DONE;
}

static bool read_space(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                       void *values) {
    return npu_read(model->state, space, address, count, values);
}

static bool write_space(lockstep_model *model, unsigned space, uint64_t address, size_t count,
                        const void *values) {
    return npu_write(model->state, space, address, count, values);
}

static bool tile(lockstep_model *model, unsigned space, lockstep_tile *shape) {
    unsigned command = npu_command(*model->words);
    *shape = (lockstep_tile){0, NPU_LANES, 1, 1, NPU_LANES};
    return (command == NPU_COMPUTE || command == NPU_COMPUTE_ACC) &&
           (space == NPU_SPACE_ACC || space == NPU_SPACE_RESULT);
}

const lockstep_isa definition_npu = {
    .version = LOCKSTEP_ISA_VERSION,
    .name = "npu",
    .spaces = spaces,
    .forms = npu_forms,
    .units = units,
    .step = step,
    .create = create,
    .destroy = destroy,
    .reset = reset,
    .read = read_space,
    .write = write_space,
    .tile = tile,
    .open_points = npu_open_points,
    .relies_on = npu_relies_on,
    .generator = &generator_npu,
    .coverage = &coverage_npu,
    .demo_design = "demo-npu",
};
