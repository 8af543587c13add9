#ifndef HARNESS_SUPPORT_CORES_H
#define HARNESS_SUPPORT_CORES_H

#include <sched.h>

// Those that this process may run on, which under a scheduler are fewer than the machine has.
static inline unsigned available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

#endif
