// The ports of demo_otpu, under SystemC. Each slice's DRAM is a TLM-2.0 target with two initiators:
// the core's request port and the host.
#include "otpu_bench.h"
#include "tlm_bus.h"

using sc_core::sc_gen_unique_name;
using sc_core::sc_signal;

struct OtpuSignals {
    static constexpr unsigned S = LOCKSTEP_PARAMETER_S;

    explicit OtpuSignals(Vdut &dut) {
        dut.rst_ni(rst_ni);
        for (unsigned k = 0; k < OtpuBench::ARGUMENTS; k++)
            dut.args_i[k](args_i[k]);
        for (unsigned s = 0; s < S; s++) {
            dut.boot_addr_o[s](boot_addr_o[s]);
            dut.boot_data_i[s](boot_data_i[s]);
            dut.boot_count_i[s](boot_count_i[s]);
            dut.dram_req_valid_o[s](dram_req_valid_o[s]);
            dut.dram_req_ready_i[s](dram_req_ready_i[s]);
            dut.dram_req_write_o[s](dram_req_write_o[s]);
            dut.dram_req_addr_o[s](dram_req_addr_o[s]);
            dut.dram_req_data_o[s](dram_req_data_o[s]);
            dut.dram_req_be_o[s](dram_req_be_o[s]);
            dut.dram_rsp_valid_i[s](dram_rsp_valid_i[s]);
            dut.dram_rsp_data_i[s](dram_rsp_data_i[s]);
            dut.halted_o[s](halted_o[s]);
            dut.error_o[s](error_o[s]);
        }
    }

    sc_signal<bool> rst_ni, dram_req_valid_o[S], dram_req_ready_i[S], dram_req_write_o[S],
        dram_rsp_valid_i[S], halted_o[S], error_o[S];
    sc_signal<uint32_t> args_i[OtpuBench::ARGUMENTS], boot_addr_o[S], boot_count_i[S],
        dram_req_addr_o[S], dram_req_be_o[S];
    BeatSignal boot_data_i[S], dram_req_data_o[S], dram_rsp_data_i[S];
};

class MemorySystem : public sc_core::sc_module {
  public:
    SC_HAS_PROCESS(MemorySystem);
    MemorySystem(const sc_core::sc_module_name &, OtpuSlice &served)
        : slice(served), dram("dram", served.dram), core("core", dram), host("host", dram) {
        slice.port = &core;
        SC_THREAD(run_host);
        set_stack_size(THREAD_STACK_BYTES);
    }

  private:
    // Far past any run, and short of overflowing SystemC's 64 bits of picoseconds.
    static constexpr uint64_t LATEST_CYCLE = uint64_t(1) << 48;

    void run_host() {
        while (slice.next_host_cycle() < LATEST_CYCLE) {
            wait(cycles_to_time(slice.next_host_cycle()) + tenths_of_cycles(AFTER_STEP_TIME) -
                 sc_core::sc_time_stamp());
            slice.land_host_writes(host);
        }
    }

    OtpuSlice &slice;
    TlmTarget dram;
    TlmInitiator core, host;
};

void lockstep_design_main(lockstep_drive *drive) {
    Simulation simulation(*drive);
    Vdut dut("TOP");
    OtpuSignals signals(dut);
    OtpuBench bench(*drive);
    std::deque<MemorySystem> memories;
    for (OtpuSlice &slice : bench.slices)
        memories.emplace_back(sc_gen_unique_name("memory"), slice);
    BenchModule<OtpuBench, OtpuSignals> board("board", simulation, dut, signals, bench);
    dut.clk_i(board.clock);
    board.simulate();
    bench.finish();
}
