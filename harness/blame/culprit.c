#include "harness/blame/culprit.h"

#include <inttypes.h>

#include "harness/blame/history.h"
#include "harness/isa/table.h"

// Runs a fresh model to just before `index` on the blamed slice. NULL if it does not get there.
static machine *model_before(const checker *self, uint64_t index, const model_visitor *visitor) {
    machine *model = machine_create(self->source);
    json_t *inputs = history_inputs(self);
    bool reached = history_run(self->source, inputs, model, self->blamed->number, index, visitor);
    json_decref(inputs);
    if (reached)
        return model;
    machine_destroy(model);
    return NULL;
}

typedef struct {
    unsigned slice, space;
    uint64_t address;
    blamed_instruction writer;
} writer_search;

static bool note_writer(void *context, const model_step *step) {
    writer_search *search = context;
    if (step->slice == search->slice &&
        effects_writes(step->effects, search->space, search->address, 1))
        search->writer = (blamed_instruction){
            .is_known = true, .index = step->index, .instruction = *step->instruction};
    return true;
}

static blamed_instruction last_writer(const checker *self, unsigned space, uint64_t address,
                                      uint64_t before) {
    writer_search search = {.slice = self->blamed->number, .space = space, .address = address};
    machine *model =
        model_before(self, before, &(model_visitor){.after = note_writer, .context = &search});
    if (model)
        machine_destroy(model);
    return search.writer;
}

blamed_instruction blame_instruction(const checker *self) {
    const checked_slice *slice = self->blamed;
    const mismatch *found = &slice->divergence.what;
    blamed_instruction blamed = {.index = slice->divergence.index};
    if (found->kind == DIVERGENCE_STORAGE) {
        blamed = last_writer(self, found->space, found->address, slice->executed);
        if (!blamed.is_known)
            return blamed;
    }
    const rob_entry *entry = rob_at(&slice->rob, blamed.index);
    machine *model = model_before(self, blamed.index, NULL);
    blamed.is_known =
        model && machine_fetch(model, slice->number, &blamed.instruction) == STEP_DONE;
    blamed.has_tile = blamed.is_known && found->space != ISA_NO_SPACE &&
                      machine_tile(model, slice->number, found->space, &blamed.tile);
    if (model)
        machine_destroy(model);
    if (!blamed.is_known && entry) {
        blamed.is_known = true;
        blamed.instruction = (instruction){.pc = entry->issued_pc};
        for (unsigned i = 0; i < self->isa->instruction_words; i++)
            blamed.instruction.words[i] = entry->issued_words[i];
    }
    return blamed;
}

static divergence_culprit *culprit_of(const checker *self, named_instruction named, unsigned space,
                                      uint64_t address, char *reason) {
    divergence_culprit *culprit = allocate_zeroed(1, sizeof *culprit);
    culprit->instruction = named;
    culprit->operand = name_element(self->source, space, address);
    culprit->reason = reason;
    return culprit;
}

static divergence_culprit *corrupt_operand(const checker *self, const rob_entry *victim) {
    const checked_slice *slice = self->blamed;
    for (size_t i = 0; i < slice->corrupt_count; i++) {
        const corrupt_element *bad = &slice->corrupt[i];
        if (!effects_reads(&victim->timed.effects, bad->space, bad->address, 1))
            continue;
        blamed_instruction writer =
            last_writer(self, bad->space, bad->address, victim->timed.index);
        named_instruction named = {0};
        if (writer.is_known)
            named = name_instruction(self->isa, writer.index, writer.instruction.pc,
                                     writer.instruction.words);
        divergence_culprit *culprit =
            culprit_of(self, named, bad->space, bad->address,
                       format_string("the array holds 0x%" PRIx64 " for this operand, not the "
                                     "0x%" PRIx64 " that %s",
                                     bad->actual, bad->expected,
                                     writer.is_known ? "it wrote" : "it began with"));
        culprit->stored = (hex_value){bad->actual, 1};
        return culprit;
    }
    return NULL;
}

static divergence_culprit *early_overwrite(const checker *self, const rob_entry *victim) {
    const checked_slice *slice = self->blamed;
    for (uint64_t index = victim->timed.index + 1; index < slice->executed; index++) {
        const rob_entry *younger = rob_at(&slice->rob, index);
        for (size_t i = 0; i < younger->write_count; i++) {
            const logged_write *write = &younger->writes[i];
            // Registers are read at issue, before any younger instruction exists.
            if (write->space == self->isa->register_space ||
                write->cycle >= slice->divergence.what.cycle)
                continue;
            for (uint64_t at = write->address; at < write->address + write->count; at++)
                if (effects_reads(&victim->timed.effects, write->space, at, 1))
                    return culprit_of(self,
                                      name_instruction(self->isa, index, younger->issued_pc,
                                                       younger->issued_words),
                                      write->space, at,
                                      format_string("it is younger, yet overwrote this operand at "
                                                    "cycle %" PRIu64,
                                                    write->cycle));
        }
    }
    return NULL;
}

divergence_culprit *blame_culprit(const checker *self, const rob_entry *victim) {
    divergence_culprit *culprit = corrupt_operand(self, victim);
    return culprit ? culprit : early_overwrite(self, victim);
}

bool is_mode(const test_case *source, unsigned space) {
    const isa_space *shape = &source->isa->spaces[space];
    space_extent extent = isa_extent(&source->config, space);
    return shape->is_stored && shape->element_bytes == 1 && extent.rows == 1 && extent.columns == 1;
}

// An operand that has the mode's name may have words for its values.
static const char *mode_word(const isa *set, const char *mode, uint8_t value) {
    for (unsigned i = 0; i < set->form_count; i++) {
        const lockstep_operand *operand = operand_named(&set->forms[i], mode);
        if (operand && operand->choices)
            return choice_name(operand->choices, value);
    }
    return NULL;
}

char *blame_modes(const checker *self, const rob_entry *reader) {
    byte_buffer text = {0};
    machine *model = NULL;
    for (unsigned space = 0; space < self->isa->space_count; space++) {
        uint8_t value;
        if (!is_mode(self->source, space) || !effects_reads(&reader->timed.effects, space, 0, 1) ||
            !(model = model ? model : model_before(self, reader->timed.index, NULL)) ||
            !machine_read(model, self->blamed->number, space, 0, 1, &value))
            continue;
        const char *name = self->isa->spaces[space].event_name;
        const char *word = mode_word(self->isa, name, value);
        buffer_print(&text, "%s%s ", text.size ? ", " : "", name);
        if (word)
            buffer_print(&text, "%s", word);
        else
            buffer_print(&text, "%u", value);
    }
    machine_destroy(model);
    if (text.size)
        buffer_append(&text, "", 1);
    return (char *)text.bytes;
}
