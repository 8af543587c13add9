// Which part of a source is hardware. It is read as text, so what it misses is left to Verilator.
#ifndef HARNESS_MUTATION_SYNTHESIZABLE_H
#define HARNESS_MUTATION_SYNTHESIZABLE_H

#include "harness/design/mutator.h"
#include "harness/design/sv_tokens.h"

// Adds a copy of each text of `rtl`, in which spaces stand for the testbench, for simulation-only
// code and for functions that compute constants. Offsets and line numbers stay.
void synthesizable_texts(const design_binding *binding, const source_texts *rtl,
                         string_list *texts);

// The first of `stops` outside any bracket, the bracket that closes around `token`, or the end.
sv_token skip_until(sv_token token, const char *stops);

#endif
