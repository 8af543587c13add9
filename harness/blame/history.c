#include "harness/blame/history.h"

#include "harness/checker/state.h"
#include "harness/support/json_fields.h"

typedef enum { REACHED, BLOCKED, STOPPED } advance_outcome;

static advance_outcome advance_to(input_player *player, uint64_t index,
                                  const model_visitor *visitor, effects *record) {
    for (input_player_prepare(player); player->index < index; input_player_prepare(player)) {
        instruction next;
        if (machine_fetch(player->model, player->slice, &next) != STEP_DONE)
            return BLOCKED;
        model_step step = {player->model, player->slice, player->run, player->index,
                           &next,         NULL,          0,           0};
        if (visitor->before && !visitor->before(visitor->context, &step))
            return STOPPED;
        effects_clear(record);
        if (input_player_step(player, visitor->after ? record : NULL) != STEP_DONE)
            return BLOCKED;
        step.effects = record;
        if (visitor->after && !visitor->after(visitor->context, &step))
            return STOPPED;
    }
    return REACHED;
}

bool history_run(const test_case *source, const json_t *inputs, machine *model, unsigned slice,
                 uint64_t index, const model_visitor *visitor) {
    static const model_visitor no_visitor;
    if (slice >= source->slice_count)
        return false;
    visitor = visitor ? visitor : &no_visitor;
    input_player players[ISA_MAX_SLICES];
    for (unsigned each = 0; each < source->slice_count; each++)
        players[each] = input_player_start(source, model, each, inputs);

    effects record = {0};
    advance_outcome outcome = advance_to(&players[slice], index, visitor, &record);
    for (bool moved = true; outcome == BLOCKED && moved;) {
        moved = false;
        for (unsigned each = 0; each < source->slice_count && outcome == BLOCKED; each++) {
            uint64_t before = players[each].index;
            uint64_t limit =
                each == slice ? index : get_number(inputs_of_slice(inputs, each), "executed");
            advance_outcome reached = advance_to(&players[each], limit, visitor, &record);
            if (each == slice || reached == STOPPED)
                outcome = reached;
            moved |= players[each].index != before;
        }
    }
    effects_free(&record);
    return outcome == REACHED;
}

static json_t *slice_inputs(const checker *self, const checked_slice *slice) {
    const json_t *recorded = inputs_of_slice(self->options.resume_from, slice->number);
    json_t *object = recorded ? json_copy((json_t *)recorded) : NULL;
    if (object)
        return object;
    uint64_t retired_before = slice->retired;
    for (uint64_t index = slice->rob.first; index < slice->head; index++)
        retired_before -= rob_at(&slice->rob, index)->is_done && retired_before;
    json_t *last_on_unit = json_array();
    for (unsigned unit = 0; unit < self->isa->unit_count; unit++) {
        uint64_t index = slice->units[unit].last_index;
        json_array_append_new(
            last_on_unit, index < slice->rob.first ? json_integer((json_int_t)index) : json_null());
    }
    object = json_pack("{s:O, s:o}", "records", slice->inputs, "last_on_unit", last_on_unit);
    set_number(object, "executed", slice->executed);
    set_number(object, "window_start", slice->rob.first);
    set_number(object, "retired_before", retired_before);
    return object;
}

json_t *history_inputs(const checker *self) {
    json_t *slices = json_array();
    for (const checked_slice *slice = self->slices; slice < slices_end(self); slice++)
        json_array_append_new(slices, slice_inputs(self, slice));
    return json_pack("{s:o, s:I, s:b}", "slices", slices, "hang_cycles",
                     (json_int_t)self->options.hang_cycles, "passive", self->options.is_passive);
}
