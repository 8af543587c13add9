// Decoding by the table, and the shrinking moves that follow from it.
#include "harness/isa/table.h"

#include <string.h>
#include <strings.h>

static const lockstep_form unknown = {"UNKNOWN", .is_never_drawn = true};
static const lockstep_form undecoded = {"instruction", .is_never_drawn = true};

const lockstep_form *isa_form(const isa *set, const uint32_t *words) {
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++)
        if ((words[0] & form->mask) == form->pattern)
            return form;
    return set->form_count ? &unknown : &undecoded;
}

const lockstep_form *form_named(const isa *set, const char *mnemonic) {
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++)
        if (strcasecmp(form->mnemonic, mnemonic) == 0)
            return form;
    return strcasecmp(unknown.mnemonic, mnemonic) == 0 ? &unknown : NULL;
}

bool form_is_added(const isa *set, const lockstep_form *form) {
    if (form->is_never_drawn || set->own->generator || form >= set->forms + set->own_form_count)
        return false;
    // A model that replaces the built-in one may restate a form, to name more of its values.
    return !(set->base && set->own->replaces_model && form_named(set->base, form->mnemonic));
}

const lockstep_operand *operand_named(const lockstep_form *form, const char *name) {
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        if (strcmp(operand->name, name) == 0)
            return operand;
    return NULL;
}

void form_default_words(const lockstep_form *form, uint32_t words[ISA_MAX_WORDS]) {
    memset(words, 0, ISA_MAX_WORDS * sizeof *words);
    words[0] = form->pattern;
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        bit_field_set(words, operand->field, operand->default_value);
}

void form_spare_bits(const lockstep_form *form, uint32_t spare[ISA_MAX_WORDS]) {
    memset(spare, 0xff, ISA_MAX_WORDS * sizeof *spare);
    spare[0] = ~form->mask;
    for (const lockstep_operand *operand = form->operands; operand->name; operand++) {
        bit_field_set(spare, operand->field, 0);
        if (operand->base)
            bit_field_set(spare, operand->base, 0);
    }
}

int64_t operand_get(const lockstep_operand *operand, const uint32_t *words) {
    int64_t value = bit_field_get(words, operand->field), top = bit_field_maximum(operand->field);
    return operand->kind == LOCKSTEP_SIGNED && value > top / 2 ? value - top - 1 : value;
}

int64_t operand_least(const lockstep_operand *operand) {
    if (operand->least || operand->most || operand->kind != LOCKSTEP_SIGNED)
        return operand->least;
    return -operand_most(operand) - 1;
}

int64_t operand_most(const lockstep_operand *operand) {
    if (operand->most)
        return operand->most;
    if (operand->choices)
        return word_list_length(operand->choices) - 1;
    return bit_field_maximum(operand->field) >> (operand->kind == LOCKSTEP_SIGNED);
}

value_range operand_range(const isa_config *config, const lockstep_operand *operand) {
    value_range range = {operand_least(operand), operand_most(operand),
                         operand->step ? operand->step : 1};
    unsigned space = operand->kind == LOCKSTEP_ADDRESS    ? operand->space
                     : operand->kind == LOCKSTEP_REGISTER ? isa_of(config)->register_space
                                                          : ISA_NO_SPACE;
    if (space != ISA_NO_SPACE && isa_extent(config, space).columns <= (uint64_t)range.most)
        range.most = (int64_t)isa_extent(config, space).columns - 1;
    range.least += (range.step - range.least % range.step) % range.step;
    if (range.most < range.least)
        range.most = range.least;
    range.most -= (range.most - range.least) % range.step;
    return range;
}

unsigned word_list_length(const char *const *words) {
    unsigned count = 0;
    while (words && words[count])
        count++;
    return count;
}

const char *choice_name(const char *const *choices, uint64_t value) {
    return value < word_list_length(choices) && *choices[value] ? choices[value] : NULL;
}

const char *isa_mnemonic(const isa *set, const uint32_t *words) {
    return isa_form(set, words)->mnemonic;
}

void isa_variant(const isa *set, const uint32_t *words, char text[ISA_TEXT_BYTES]) {
    const lockstep_form *form = isa_form(set, words);
    const char *detail = NULL;
    for (const lockstep_operand *operand = form->operands; operand->name; operand++)
        if (operand->names_variant)
            detail = choice_name(operand->choices, bit_field_get(words, operand->field));
    snprintf(text, ISA_TEXT_BYTES, "%s%s%s", form->mnemonic, detail ? "." : "",
             detail ? detail : "");
}

bool isa_make_halt(const isa *set, uint32_t *words) {
    for (const lockstep_form *form = set->forms; form < set->forms + set->form_count; form++)
        if (form->role == LOCKSTEP_ROLE_HALT) {
            uint32_t made[ISA_MAX_WORDS];
            form_default_words(form, made);
            memcpy(words, made, set->instruction_words * sizeof *words);
            return true;
        }
    return false;
}

// Two operands may add one register, so each is read from the original.
void isa_fold_registers(const isa *set, uint32_t *words,
                        const uint64_t registers[ISA_MAX_REGISTERS]) {
    uint32_t original[ISA_MAX_WORDS];
    memcpy(original, words, set->instruction_words * sizeof *words);
    const lockstep_form *form = isa_form(set, words);
    for (const lockstep_operand *operand = form->operands; operand->name; operand++) {
        if (!operand->base)
            continue;
        uint64_t sum = registers[bit_field_get(original, operand->base)] +
                       bit_field_get(original, operand->field);
        bit_field_set(words, operand->field, (uint32_t)sum);
        bit_field_set(words, operand->base, 0);
    }
}

static size_t add_number_knobs(const lockstep_operand *operand, isa_knob *found) {
    enum { LOW_BITS = 8 };
    size_t count = 0;
    uint32_t least = operand->least > 0 ? (uint32_t)operand->least : 0;
    uint32_t step = operand->step ? operand->step : 1;
    if (operand->kind == LOCKSTEP_COUNT && operand->base)
        found[count++] = (isa_knob){.field = operand->base};
    // A value often matters only in its low byte, which a search from below would be slow to find.
    if (operand->kind == LOCKSTEP_SIGNED && !least && (operand->field & 0xff) > LOW_BITS)
        found[count++] = (isa_knob){.field = operand->field + (LOW_BITS << 8) - LOW_BITS};
    if (operand->kind == LOCKSTEP_COUNT && !least)
        least = step;
    found[count++] = (isa_knob){operand->field, least, step};
    return count;
}

// Each run of spare bits that are not all zero.
static size_t add_spare_knobs(const isa *set, const uint32_t *words, isa_knob *found,
                              size_t count) {
    uint32_t spare[ISA_MAX_WORDS];
    form_spare_bits(isa_form(set, words), spare);
    for (unsigned word = 0; word < set->instruction_words; word++)
        while (spare[word] & words[word] && count < ISA_MAX_KNOBS) {
            unsigned low = (unsigned)__builtin_ctz(spare[word] & words[word]);
            unsigned width = (unsigned)__builtin_ctzll(~((uint64_t)spare[word] >> low));
            found[count].field = word << 16 | low << 8 | width;
            bit_field_set(spare, found[count++].field, 0);
        }
    return count;
}

// Strides are left alone: a smaller one could make rows overlap, which is another bug's ground.
size_t isa_knobs(const isa *set, const uint32_t *words, isa_knob found[ISA_MAX_KNOBS]) {
    const lockstep_form *form = isa_form(set, words);
    size_t count = 0, left = 0;
    memset(found, 0, ISA_MAX_KNOBS * sizeof *found);
    for (const lockstep_operand *operand = form->operands; operand->name; operand++) {
        left++;
        if (!operand->is_kept &&
            (operand->kind == LOCKSTEP_NUMBER || operand->kind == LOCKSTEP_SIGNED ||
             operand->kind == LOCKSTEP_COUNT))
            count += add_number_knobs(operand, found + count);
    }
    // Later flags tend to need earlier ones, so they go first.
    while (left--) {
        const lockstep_operand *operand = &form->operands[left];
        if (!operand->is_kept &&
            (operand->kind == LOCKSTEP_FLAG || operand->kind == LOCKSTEP_CHOICE))
            found[count++].field = operand->field;
    }
    return set->form_count ? add_spare_knobs(set, words, found, count) : count;
}
