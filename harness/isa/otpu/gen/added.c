// Instructions that a user's reference adds to openTPU. Their table does not say how counts and
// strides make a footprint, so those are kept small enough that any such rule stays within what is
// placed here. The model then tries the whole program, and an illegal one is drawn again.
#include "harness/isa/otpu/gen/memory.h"
#include "harness/isa/otpu/gen/snippets.h"
#include "harness/isa/table.h"
#include "sim/otpu/otpu.h"

enum { MOST_COUNT = 8, FOOTPRINT = MOST_COUNT * MOST_COUNT, ADDED_PERCENT = 12 };

static const lockstep_form *choose_form(builder *self) {
    const isa *set = isa_of(self->plan->job->scope.config);
    const lockstep_form *chosen = NULL;
    uint32_t total = 0;
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++) {
        if (!form_is_added(set, form) || form->role != ROLE_PLAIN)
            continue;
        if (self->plan->aim && self->plan->aim->form == form)
            return form;
        uint32_t weight = (uint32_t)larger(form->weight, 1);
        total += weight;
        if (between(self, 1, total) <= weight)
            chosen = form;
    }
    return chosen && chance(self, ADDED_PERCENT) ? chosen : NULL;
}

// Raw memory, since the instruction may pass an odd NaN through.
static void place_address(builder *self, const lockstep_operand *address, uint32_t *words) {
    bool is_in_dram = address->space == OTPU_SPACE_DRAM;
    if (!is_in_dram && address->space != OTPU_SPACE_TMEM)
        return;
    operand placed =
        gen_place(self, (placement){.memory = is_in_dram ? IN_DRAM : IN_TMEM,
                                    .zone = ZONE_RAW,
                                    .size = is_in_dram ? 4 * FOOTPRINT : FOOTPRINT,
                                    .alignment = is_in_dram && !address->step ? 4 : address->step});
    bit_field_set(words, address->field, address->base ? placed.offset : (uint32_t)placed.at.first);
    if (address->base)
        bit_field_set(words, address->base, placed.reg);
}

static void confine(builder *self, const lockstep_operand *each, uint32_t *words) {
    if (each->base)
        bit_field_set(words, each->base, 0);
    if (each->kind == LOCKSTEP_ADDRESS) {
        place_address(self, each, words);
    } else if ((each->kind == LOCKSTEP_COUNT || each->kind == LOCKSTEP_STRIDE) &&
               operand_get(each, words) > MOST_COUNT) {
        uint64_t step = larger(each->step, 1);
        bit_field_set(words, each->field,
                      (uint32_t)larger(MOST_COUNT / step * step, (uint64_t)each->least));
    } else if (each->kind == LOCKSTEP_REGISTER) {
        bit_field_set(words, each->field, gen_writable_register(self));
    }
}

bool gen_added_instruction(builder *self) {
    const lockstep_form *form = choose_form(self);
    if (!form)
        return false;
    uint32_t words[LOCKSTEP_MAX_WORDS];
    lockstep_draw(self->plan->job, form, &self->plan->random->state, words);
    for (const lockstep_operand *each = form->operands; each->name; each++)
        confine(self, each, words);
    gen_emit_words(self, words);
    for (const lockstep_operand *each = form->operands; each->name; each++)
        if (each->kind == LOCKSTEP_REGISTER)
            gen_note_register(self, (uint8_t)operand_get(each, words), false, 0);
    return true;
}
