// The stream driver with the port names of npu.sv, on the plain kernel.
#include "npu_ports.h"

void lockstep_design_main(lockstep_drive *drive) {
    run_stream(*drive, npu_ports());
}
