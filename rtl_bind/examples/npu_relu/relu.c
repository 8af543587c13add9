// The NPU with RELU as command 110: each negative accumulator becomes zero.
#include "lockstep_isa.h"

static const lockstep_form forms[] = {{"RELU", .pattern = 6 << 7 | 0x6b, .mask = 0x3ff}, {0}};

static lockstep_status step(lockstep_model *model) {
    if (!lockstep_is(model, "RELU"))
        return lockstep_step_base(model);
    for (unsigned row = 0; row < 16; row++) {
        int64_t value = lockstep_get(model, LOCKSTEP_NPU_ACC, row);
        lockstep_put(model, LOCKSTEP_NPU_ACC, row, value < 0 ? 0 : value);
    }
    return LOCKSTEP_DONE;
}

const lockstep_isa lockstep_reference = {LOCKSTEP_ISA_VERSION, .extends = "npu", .forms = forms,
                                         .step = step};
