#include "harness/run/preflight.h"

// The checker finds a later fault when the RTL gets there.
enum { PREFLIGHT_STEPS = 2000 };

run_result *preflight_fault(const test_case *source, const model_outcome *outcome) {
    failure why;
    if (outcome->ending == MODEL_FAILED && !fail(&why, "%s", outcome->rule))
        return result_of_failure(&why);
    if (outcome->ending != MODEL_FAULTED && outcome->ending != MODEL_UNSUPPORTED)
        return NULL;
    run_result *result = result_new(
        outcome->ending == MODEL_FAULTED ? VERDICT_ILLEGAL : VERDICT_UNSUPPORTED, source);
    result_fault(result, outcome->slice, outcome->index, outcome->pc, outcome->rule);
    return result;
}

run_result *preflight(const test_case *source) {
    machine *model = machine_create(source);
    model_outcome outcome = model_run(
        source, model, &(model_run_options){.step_limit = PREFLIGHT_STEPS, .for_hardware = true});
    machine_destroy(model);
    return preflight_fault(source, &outcome);
}
