// The ports of demo_otpu, on the plain kernel.
#include "otpu_bench.h"
#include "plain_kernel.h"

void lockstep_design_main(lockstep_drive *drive) {
    Simulation simulation(*drive);
    Vdut dut(&simulation.context);
    OtpuBench bench(*drive);
    run_plain(simulation, dut, dut.clk_i, bench, [&] {
        for (OtpuSlice &slice : bench.slices)
            slice.land_host_writes(slice.dram);
    });
    bench.finish();
}
