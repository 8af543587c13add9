// The model needs the CPU's default arithmetic: round to nearest, gradual underflow. A testbench
// linked with -ffast-math has flush-to-zero on, so such a mode is set aside during a step.
#ifndef SIM_OTPU_FLOAT_MODE_H
#define SIM_OTPU_FLOAT_MODE_H

#include <xmmintrin.h>

enum { MXCSR_DEFAULT = 0x1f80, MXCSR_STICKY_FLAGS = 0x3f };

static inline unsigned float_mode_enter(void) {
    unsigned mode = _mm_getcsr();
    if ((mode & ~(unsigned)MXCSR_STICKY_FLAGS) != MXCSR_DEFAULT)
        _mm_setcsr(MXCSR_DEFAULT);
    return mode;
}

static inline void float_mode_leave(unsigned mode) {
    if ((mode & ~(unsigned)MXCSR_STICKY_FLAGS) != MXCSR_DEFAULT)
        _mm_setcsr(mode);
}

#endif
