// Any design that takes instructions through valid and ready, under SystemC.
#include "stream_bench.h"

void lockstep_design_main(lockstep_drive *drive) {
    run_stream(*drive, {});
}
