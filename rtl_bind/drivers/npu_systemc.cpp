// The ports of npu.sv, under SystemC.
#include "npu_bench.h"
#include "systemc_kernel.h"

struct NpuSignals {
    explicit NpuSignals(Vdut &dut) {
        dut.rst_n(rst_n);
        dut.npu_valid(npu_valid);
        dut.npu_ready(npu_ready);
        dut.npu_instruction(npu_instruction);
        dut.result_valid(result_valid);
        dut.result_index(result_index);
        dut.result_data(result_data);
        dut.result_ready(result_ready);
    }

    sc_core::sc_signal<bool> rst_n, npu_valid, npu_ready, result_valid, result_ready;
    sc_core::sc_signal<uint32_t> npu_instruction, result_index, result_data;
};

void lockstep_design_main(lockstep_drive *drive) {
    Simulation simulation(*drive);
    Vdut dut("TOP");
    NpuSignals signals(dut);
    NpuBench bench(*drive);
    BenchModule<NpuBench, NpuSignals> host("host", simulation, dut, signals, bench);
    dut.clk(host.clock);
    host.simulate();
}
