// Finds dependences between instructions that were in flight together: the younger was issued
// before the older was done, so only the scoreboard kept them in order.
#ifndef HARNESS_ISA_OTPU_DEPENDENCES_H
#define HARNESS_ISA_OTPU_DEPENDENCES_H

#include "harness/include/lockstep_stimulus.h"

enum { DEPENDENCE_RAW, DEPENDENCE_WAR, DEPENDENCE_WAW };
enum { DEPENDENCE_WINDOW = 32 };

typedef struct {
    effects effects;
    unsigned unit;
    uint64_t start_cycle, done_cycle;
} earlier_instruction;

// One slice's last retired instructions, without their data. Zero is a valid empty value.
typedef struct {
    earlier_instruction entries[DEPENDENCE_WINDOW];
    unsigned next;
} dependence_window;

void sample_dependences(lockstep_hits *hits, dependence_window *window,
                        const lockstep_retired *retired);
void dependence_window_free(dependence_window *window);

#endif
