// Questions about forms and operands.
#ifndef HARNESS_ISA_TABLE_H
#define HARNESS_ISA_TABLE_H

#include "harness/isa/isa.h"

const lockstep_form *form_named(const isa *set, const char *mnemonic);              // Or NULL.
const lockstep_operand *operand_named(const lockstep_form *form, const char *name); // Or NULL.
// Whether programs may hold it, though the set's generator, if it has one, does not know of it.
bool form_is_added(const isa *set, const lockstep_form *form);
// Its pattern, with every operand at its default.
void form_default_words(const lockstep_form *form, uint32_t words[ISA_MAX_WORDS]);
// The bits that belong neither to the pattern nor to an operand.
void form_spare_bits(const lockstep_form *form, uint32_t spare[ISA_MAX_WORDS]);

int64_t operand_get(const lockstep_operand *operand, const uint32_t *words);
// The range that the table gives.
int64_t operand_least(const lockstep_operand *operand);
int64_t operand_most(const lockstep_operand *operand);

typedef struct {
    int64_t least, most, step;
} value_range;

// The values that are drawn: those of that range which, for an address or a register, exist.
value_range operand_range(const isa_config *config, const lockstep_operand *operand);

unsigned word_list_length(const char *const *words); // It ends with NULL, or is NULL.
const char *choice_name(const char *const *choices, uint64_t value); // NULL if it has none.

#endif
