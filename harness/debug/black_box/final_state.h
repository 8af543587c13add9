// Compares the files that a run leaves, tmem_<s>.hex and dram_out_<s>.bin, with the model.
#ifndef HARNESS_DEBUG_BLACK_BOX_FINAL_STATE_H
#define HARNESS_DEBUG_BLACK_BOX_FINAL_STATE_H

#include "harness/case/case.h"
#include "harness/debug/rewrite/element_map.h"

typedef struct {
    uint64_t differing; // The rest describes the first of them.
    unsigned slice, space;
    uint64_t address, expected, actual;
    uint64_t compared[ISA_MAX_SPACES];
} state_difference;

// Elements marked in `unsettled` are passed over. False if a file is missing or malformed.
bool final_state_compare(const test_case *source, const machine *model, const char *directory,
                         const element_map *unsettled, state_difference *found, failure *why);

#endif
