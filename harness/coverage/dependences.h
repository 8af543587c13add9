// Finds dependences between instructions that were in flight together: the younger was issued
// before the older was done, so only the scoreboard kept them in order.
#ifndef HARNESS_COVERAGE_DEPENDENCES_H
#define HARNESS_COVERAGE_DEPENDENCES_H

#include "harness/coverage/bins.h"

enum { DEPENDENCE_RAW, DEPENDENCE_WAR, DEPENDENCE_WAW };
enum { DEPENDENCE_WINDOW = 32 };

// One slice's last retired instructions, without their data. Zero is a valid empty value.
typedef struct {
    timed_instruction entries[DEPENDENCE_WINDOW];
    unsigned next;
} dependence_window;

// The family's axes are the kind, the older unit and the younger unit.
void sample_dependences(bin_set *hits, unsigned family, dependence_window *window,
                        const timed_instruction *retired);
void dependence_window_free(dependence_window *window);

#endif
