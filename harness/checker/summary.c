// The result of a finished check.
#include "harness/checker/state.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"

static json_t *describe_compared(const checker *self) {
    json_t *compared = json_object();
    for (unsigned space = 0; space < self->isa->space_count; space++) {
        const char *name = self->isa->spaces[space].name;
        set_number(compared, name, get_number(compared, name) + self->compared[space]);
    }
    return compared;
}

static json_t *describe_unseen(const checker *self) {
    json_t *unseen = json_array();
    for (unsigned space = 0; space < self->isa->space_count; space++)
        if (!(self->slices[0].observed_spaces >> space & 1))
            json_array_append_new(unseen, json_string(self->isa->spaces[space].event_name));
    return unseen;
}

json_t *checker_finish(checker *self) {
    static const char *const verdict_names[] = {
        [DIVERGED] = "diverged",     [ILLEGAL] = "illegal", [UNSUPPORTED] = "unsupported",
        [INCOMPLETE] = "incomplete", [PASSED] = "pass",
    };
    conclude(self);
    json_t *result = result_for_case(verdict_names[self->verdict], self->source);
    uint64_t retired = 0;
    for (const slice_state *slice = self->slices; slice < slices_end(self); slice++)
        retired += slice->progress.retired;
    set_number(result, "retired", retired);
    set_number(result, "cycles", self->cycle);
    set_number(result, "out_of_order", self->out_of_order);
    set_number(result, "audited", self->audited);
    json_object_set_new(result, "compared", describe_compared(self));
    json_object_set_new(result, "unseen", describe_unseen(self));

    if (self->verdict == DIVERGED)
        json_object_set_new(result, "divergence", describe_divergence(self));
    else if (self->verdict == INCOMPLETE)
        set_text(result, "message", self->reason);
    else if (self->verdict != PASSED)
        result_set_fault(result, verdict_names[self->verdict], self->blamed->number,
                         self->fault_index, self->fault_pc, self->reason);
    if (self->options.observer.on_result)
        self->options.observer.on_result(self->options.observer.context, result);
    return result;
}
