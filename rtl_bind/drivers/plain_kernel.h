// Clocks a design with no scheduler but Verilator's own.
//
// A bench is the stimulus, and is the same under every kernel. Each cycle it is asked to drive()
// the inputs, to sample() the outputs as the rising edge finds them, and then to step(), which is
// false when the simulation is over. It starts in reset; set_reset() lets the kernel give that
// reset the edge that a flip-flop without a running clock needs.
#ifndef PLAIN_KERNEL_H
#define PLAIN_KERNEL_H

#include "simulation.h"

template <class Bench, class AfterStep>
void run_plain(Simulation &simulation, Vdut &dut, CData &clock, Bench &bench,
               AfterStep after_step) {
    uint64_t &cycle = simulation.drive.cycles;
    cycle = 0;
    simulation.power_up();
    for (bool is_running = true; is_running && simulation.may_continue(); cycle++) {
        bench.drive(dut);
        clock = 0;
        if (!cycle) {
            bench.set_reset(dut, false);
            dut.eval();
            bench.set_reset(dut, true);
        }
        simulation.follow_reset(bench.is_in_reset());
        dut.eval();
        if (cycle)
            simulation.waves.dump(dut, cycle - 1, FALLING);
        bench.sample(dut);
        simulation.context.timeInc(TIME_PER_CYCLE);
        clock = 1;
        dut.eval();
        simulation.waves.dump(dut, cycle, RISING);
        is_running = bench.step();
        if (is_running)
            after_step();
    }
    simulation.finish(dut);
}

#endif
