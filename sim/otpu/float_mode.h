// The model needs the CPU's default arithmetic: round to nearest, gradual underflow. A testbench
// linked with -ffast-math has flush-to-zero on, so such a mode is set aside during a step.
#ifndef SIM_OTPU_FLOAT_MODE_H
#define SIM_OTPU_FLOAT_MODE_H

#ifdef __x86_64__
#include <xmmintrin.h>

enum { FLOAT_MODE_DEFAULT = 0x1f80, FLOAT_MODE_STICKY_FLAGS = 0x3f, FLOAT_MODE_FLUSH = 0x8000 };

static inline unsigned float_mode_get(void) {
    return _mm_getcsr();
}

static inline void float_mode_set(unsigned mode) {
    _mm_setcsr(mode);
}
#elif defined(__aarch64__)
enum { FLOAT_MODE_DEFAULT = 0, FLOAT_MODE_STICKY_FLAGS = 0, FLOAT_MODE_FLUSH = 1 << 24 };

static inline unsigned float_mode_get(void) {
    unsigned long mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (unsigned)mode;
}

static inline void float_mode_set(unsigned mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"((unsigned long)mode) : "memory");
}
#else
#error "the model runs on x86-64 and arm64"
#endif

static inline unsigned float_mode_enter(void) {
    unsigned mode = float_mode_get();
    if ((mode & ~(unsigned)FLOAT_MODE_STICKY_FLAGS) != FLOAT_MODE_DEFAULT)
        float_mode_set(FLOAT_MODE_DEFAULT);
    return mode;
}

static inline void float_mode_leave(unsigned mode) {
    if ((mode & ~(unsigned)FLOAT_MODE_STICKY_FLAGS) != FLOAT_MODE_DEFAULT)
        float_mode_set(mode);
}

#endif
