#include "harness/nightly/sampler.h"

#include "harness/support/json_fields.h"

enum { SAMPLED_INSTRUCTIONS = 40 };

static void pass_event(void *context, const event *next) {
    const sampler *watching = context;
    watching->inner.on_event(watching->inner.context, next);
}

static void pass_execute(void *context, const machine *model, unsigned slice,
                         const instruction *next) {
    const sampler *watching = context;
    watching->inner.on_execute(watching->inner.context, model, slice, next);
}

static void note_retired(void *context, const timed_instruction *retired) {
    sampler *watching = context;
    if (watching->inner.on_retire)
        watching->inner.on_retire(watching->inner.context, retired);
    if (retired->slice != 0 || retired->unit == ISA_NO_UNIT ||
        json_array_size(watching->timeline) >= SAMPLED_INSTRUCTIONS)
        return;
    char text[ISA_TEXT_BYTES];
    watching->isa->disassemble(retired->instruction.words, text);
    json_t *entry =
        json_pack("{s:s, s:s, s:s, s:b}", "op", watching->isa->mnemonic(retired->instruction.words),
                  "text", text, "unit", watching->isa->unit_names[retired->unit], "retired", true);
    set_number(entry, "index", retired->index);
    set_number(entry, "issue", retired->issue_cycle);
    set_number(entry, "start", retired->start_cycle);
    set_number(entry, "done", retired->done_cycle);
    if (!watching->timeline)
        watching->timeline = json_array();
    json_array_append_new(watching->timeline, entry);
}

static void add_timeline(void *context, json_t *result) {
    sampler *watching = context;
    if (watching->inner.on_result)
        watching->inner.on_result(watching->inner.context, result);
    json_object_set_new(result, "timeline", watching->timeline);
    watching->timeline = NULL;
}

checker_observer sampler_observer(sampler *watching) {
    return (checker_observer){.on_event = watching->inner.on_event ? pass_event : NULL,
                              .on_execute = watching->inner.on_execute ? pass_execute : NULL,
                              .on_retire = note_retired,
                              .on_result = add_timeline,
                              .context = watching};
}
