// Running every slice to its end.
#include <stdio.h>

#include "sim/otpu/state.h"

// Steps each slice until it blocks or halts. OTPU_BLOCKED: some slice is still running.
static otpu_status take_turns(otpu_model *model, uint64_t step_limit, otpu_outcome *outcome) {
    otpu_status overall = OTPU_HALTED;
    for (unsigned slice = 0; slice < model->config.slices; slice++) {
        otpu_status status = OTPU_OK;
        while (status == OTPU_OK && model->slices[slice].is_running) {
            if (outcome->executed == step_limit)
                return OTPU_OK;
            status = otpu_step(model, slice, NULL);
            outcome->executed += status == OTPU_OK;
        }
        if (status == OTPU_BLOCKED) {
            overall = OTPU_BLOCKED;
        } else if (status != OTPU_OK) {
            outcome->slice = slice;
            return status;
        }
    }
    return overall;
}

// When no slice can move, one at least is at a WAITW.
static otpu_status ask_host(otpu_model *model, otpu_host_hook *host, void *context,
                            otpu_outcome *outcome) {
    unsigned first_waiting = OTPU_MAX_SLICES;
    for (unsigned slice = 0; slice < model->config.slices; slice++) {
        otpu_wait wait;
        if (!otpu_next_wait(model, slice, &wait))
            continue;
        if (host && host(context, model, slice))
            return OTPU_BLOCKED;
        if (slice < first_waiting)
            first_waiting = slice;
    }
    outcome->slice = first_waiting;
    snprintf(model->slices[first_waiting].rule, RULE_BYTES,
             "WAITW timeout: no host write satisfies it");
    return OTPU_FAULT;
}

otpu_outcome otpu_run(otpu_model *model, uint64_t step_limit, otpu_host_hook *host, void *context) {
    otpu_outcome outcome = {.status = OTPU_BLOCKED};
    while (outcome.status == OTPU_BLOCKED) {
        uint64_t before = outcome.executed;
        outcome.status = take_turns(model, step_limit, &outcome);
        if (outcome.status == OTPU_BLOCKED && outcome.executed == before)
            outcome.status = ask_host(model, host, context, &outcome);
    }
    return outcome;
}
