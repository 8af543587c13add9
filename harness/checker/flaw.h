// What is wrong with one instruction.
#ifndef HARNESS_CHECKER_FLAW_H
#define HARNESS_CHECKER_FLAW_H

#include <stdbool.h>
#include <stdint.h>

// Of two flaws of one instruction in one space, the earlier here is reported: it is the likelier
// cause of the other.
typedef enum {
    FLAW_NONE,
    FLAW_CONTROL,
    FLAW_ORDER,
    FLAW_VALUE,
    FLAW_STRAY,
    FLAW_MISSING,
    FLAW_STORAGE,
    FLAW_HANG,
    FLAW_PROTOCOL
} flaw_kind;

typedef struct {
    flaw_kind kind;
    uint8_t space; // Or ISA_NO_SPACE, and then there is no address.
    bool has_expected, has_actual;
    uint64_t address, expected, actual, cycle;
    uint64_t older_index; // FLAW_ORDER: whose write came too late.
    const char *detail;   // A literal or the checker's own `reason`; may be NULL.
} flaw;

#endif
