// The members of isa_otpu that make or read text.
#ifndef HARNESS_ISA_OTPU_TEXT_H
#define HARNESS_ISA_OTPU_TEXT_H

#include "harness/isa/isa.h"

const char *isa_otpu_mnemonic(const uint32_t *words);
void isa_otpu_variant(const uint32_t *words, char text[ISA_TEXT_BYTES]);
void isa_otpu_disassemble(const uint32_t *words, char text[ISA_TEXT_BYTES]);
bool isa_otpu_assemble(const char *line, uint32_t *words, failure *why);
void isa_otpu_list_effects(uint32_t block_size, const effects *record, FILE *out);

#endif
