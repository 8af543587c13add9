// The entry to a tuned design. A run's process ends without its exit handlers, so the run that
// gathers the profile must write it here.
#include "lockstep.h"

extern "C" void lockstep_design_body(lockstep_drive *drive);
extern "C" void __gcov_dump(); // NOLINT(bugprone-reserved-identifier): GCC's own.

void lockstep_design_main(lockstep_drive *drive) {
    lockstep_design_body(drive);
#if PROFILING
    __gcov_dump();
#endif
}
