// Runs a user's C code in this process, and survives its crash, hang or exit().
#ifndef HARNESS_ISA_GUARD_H
#define HARNESS_ISA_GUARD_H

#include "harness/isa/isa.h"

// False if the call did not return; what it was changing is then in any state. It only guards the
// call if `set->is_guarded`.
bool guard_call(const isa *set, void (*call)(void *context), void *context, failure *why);

// Takes the fatal signals over, in case other code has taken them since. Those that arise outside a
// guarded call go on to that code.
void guard_take_signals(void);

// How many seconds one call of any user's model may take.
uint32_t guard_time_limit(void);

#endif
