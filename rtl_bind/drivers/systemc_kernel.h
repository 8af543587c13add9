// Clocks a design under the SystemC kernel. plain_kernel.h says what a bench is.
#ifndef SYSTEMC_KERNEL_H
#define SYSTEMC_KERNEL_H

#include <systemc>

#include "simulation.h"

// libsystemc has a main() that refers to this. It never runs: the command has a main() of its own.
int sc_main(int, char *[]) {
    return EXIT_FAILURE;
}

// Calls into the checker may go deep, and a thread's default stack is small.
constexpr size_t THREAD_STACK_BYTES = 8 << 20;

inline sc_core::sc_time tenths_of_cycles(uint64_t count) {
    return sc_core::sc_time::from_value(count * sc_core::sc_time(1, sc_core::SC_NS).value());
}

inline sc_core::sc_time cycles_to_time(uint64_t cycles) {
    return tenths_of_cycles(cycles * TIME_PER_CYCLE);
}

// In each cycle, in tenths: inputs change at 0, the clock rises at 5 and the bench steps at 6. What
// else acts on the cycle does so at 7, before the count of cycles moves on at 10.
constexpr uint64_t RISE_TIME = 5, AFTER_STEP_TIME = 7;

template <class Bench, class Pins> class BenchModule : public sc_core::sc_module {
  public:
    SC_HAS_PROCESS(BenchModule);
    BenchModule(const sc_core::sc_module_name &, Simulation &owner, Vdut &design, Pins &signals,
                Bench &stimulus)
        : clock("clock", cycles_to_time(1), 0.5, tenths_of_cycles(RISE_TIME)), simulation(owner),
          dut(design), pins(signals), bench(stimulus) {
        SC_THREAD(run);
        set_stack_size(THREAD_STACK_BYTES);
        simulation.power_up();
    }

    void simulate() {
        sc_core::sc_start();
        simulation.finish(dut);
    }

    sc_core::sc_clock clock;

  private:
    void run() {
        uint64_t &cycle = simulation.drive.cycles;
        cycle = 0;
        for (bool is_running = true; is_running && simulation.may_continue(); cycle++) {
            bench.drive(pins);
            if (!cycle) {
                bench.set_reset(pins, false);
                wait(tenths_of_cycles(1));
                bench.set_reset(pins, true);
            }
            simulation.follow_reset(bench.is_in_reset());
            wait(tenths_of_cycles(1));
            if (cycle)
                simulation.waves.dump(dut, cycle - 1, FALLING);
            wait(clock.posedge_event());
            bench.sample(pins);
            wait(tenths_of_cycles(1));
            simulation.waves.dump(dut, cycle, RISING);
            is_running = bench.step();
            if (is_running)
                wait(clock.negedge_event());
        }
        sc_core::sc_pause(); // sc_stop() would print a notice.
    }

    Simulation &simulation;
    Vdut &dut;
    Pins &pins;
    Bench &bench;
};

#endif
