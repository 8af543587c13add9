#include "harness/run/preflight.h"

#include "harness/result/result.h"

// The checker finds a later fault when the RTL gets there.
enum { PREFLIGHT_STEPS = 2000 };

json_t *preflight_fault(const test_case *source, const model_outcome *outcome) {
    if (outcome->ending != MODEL_FAULTED && outcome->ending != MODEL_UNSUPPORTED)
        return NULL;
    const char *verdict = outcome->ending == MODEL_FAULTED ? "illegal" : "unsupported";
    json_t *result = result_for_case(verdict, source);
    result_set_fault(result, verdict, outcome->slice, outcome->index, outcome->pc, outcome->rule);
    return result;
}

json_t *preflight(const test_case *source) {
    machine *model = source->isa->create(source);
    model_outcome outcome = model_run(
        source, model, &(model_run_options){.step_limit = PREFLIGHT_STEPS, .for_hardware = true});
    source->isa->destroy(model);
    return preflight_fault(source, &outcome);
}
