// The table of an instruction set: one form for each instruction, with its operands. The assembler,
// the disassembler, random programs, shrinking and the plain coverage bins all follow from it.
#ifndef SIM_INSTRUCTION_TABLE_H
#define SIM_INSTRUCTION_TABLE_H

#include <stdbool.h>

#include "sim/bit_field.h"

enum { LOCKSTEP_MAX_WORDS = 8, LOCKSTEP_MAX_OPERANDS = 24 };

// Bits high..low of an instruction, where bit 32 is bit 0 of its second word. They lie in one word.
#define LOCKSTEP_BITS(high, low) ((low) / 32 << 16 | (low) % 32 << 8 | ((high) - (low) + 1))

typedef enum {
    LOCKSTEP_NUMBER,
    LOCKSTEP_SIGNED,
    LOCKSTEP_FP32,
    LOCKSTEP_COUNT,   // Of elements, rows or the like. It is drawn small, and shrinks to 1.
    LOCKSTEP_ADDRESS, // In `space`. Shrinking leaves addresses, strides and registers alone.
    LOCKSTEP_STRIDE,
    LOCKSTEP_REGISTER,
    LOCKSTEP_FLAG,  // One bit, written as the bare name.
    LOCKSTEP_CHOICE // Written as the bare name of its value.
} lockstep_operand_kind;

// Only `name` and `field` are required.
typedef struct {
    const char *name;
    unsigned field; // LOCKSTEP_BITS(high, low)
    lockstep_operand_kind kind;
    unsigned base;  // The field that names a register to add, or 0.
    unsigned space; // Of an address.
    // Values are drawn from least..most, in multiples of `step`. A `most` of 0 is the field's own.
    int64_t least, most;
    uint32_t step;
    uint32_t default_value;     // If assembly text leaves it out.
    const char *const *choices; // Ends with NULL; "" for a value that has no name.
    bool is_hex;
    bool is_kept;       // Shrinking leaves it alone.
    bool names_variant; // A choice that is part of the instruction's name in a signature: MM.int8.
    // Disassembly leaves it out at its default value, unless `is_shown` says otherwise.
    bool is_optional;
    bool (*is_shown)(const uint32_t *words);
} lockstep_operand;

typedef enum {
    LOCKSTEP_ROLE_PLAIN,
    LOCKSTEP_ROLE_COLLECTIVE, // Waits for every slice.
    LOCKSTEP_ROLE_HOST_WAIT,  // Polls a word that the host may write.
    LOCKSTEP_ROLE_CHAIN,      // Starts another program, so a `begin` event follows.
    LOCKSTEP_ROLE_HALT
} lockstep_role;

// An instruction has the first form for which (its first word & mask) == pattern.
typedef struct {
    const char *mnemonic;
    uint32_t pattern, mask;
    lockstep_operand operands[LOCKSTEP_MAX_OPERANDS + 1]; // Ends with a zeroed one.
    lockstep_role role;
    unsigned weight;     // How often it is drawn, beside the others. 0 counts as 1.
    bool is_never_drawn; // It is only named: random programs and bins leave it out.
} lockstep_form;

#endif
