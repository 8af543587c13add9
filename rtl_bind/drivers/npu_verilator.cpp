// The ports of npu.sv, on the plain kernel.
#include "npu_bench.h"
#include "plain_kernel.h"

void lockstep_design_main(lockstep_drive *drive) {
    Simulation simulation(*drive);
    Vdut dut(&simulation.context);
    NpuBench bench(*drive);
    run_plain(simulation, dut, dut.clk, bench, [] {});
}
