#include "harness/checker/history.h"

#include "harness/checker/inputs.h"
#include "harness/support/json_fields.h"

typedef enum { REACHED, BLOCKED, STOPPED } advance_outcome;

static advance_outcome advance_to(input_player *player, uint64_t index,
                                  const model_visitor *visitor, effects *record) {
    for (input_player_prepare(player); player->index < index; input_player_prepare(player)) {
        instruction next;
        if (player->source->isa->fetch(player->model, player->slice, &next) != STEP_DONE)
            return BLOCKED;
        model_step step = {
            player->model, player->slice, player->run, player->index, &next, NULL, 0};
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
