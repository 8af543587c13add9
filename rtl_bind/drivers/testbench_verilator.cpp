// A testbench that makes its own clock and stimulus, run until $finish or its last event.
#include "simulation.h"
#include "verilated_syms.h"

// The clock is not ours, so waves take their cycles from a probe's count of rising edges, which
// it declares as `longint unsigned lockstep_cycle /*verilator public_flat_rd*/`.
class EdgeCounter {
  public:
    explicit EdgeCounter(Simulation &owner) : simulation(owner) {
        if (!simulation.drive.wave_path)
            return;
        for (const auto &scope : *simulation.context.scopeNameMap())
            if (const VerilatedVar *found = scope.second->varFind("lockstep_cycle"))
                count = static_cast<const QData *>(found->datap());
        if (!count)
            std::fputs("lockstep: no waves, since no probe has a public lockstep_cycle\n", stderr);
    }

    // The time slot after a rising edge stands for the falling one.
    void dump_if_edge(Vdut &dut) {
        bool has_risen = count && *count != last_count;
        if (has_risen)
            last_count = *count;
        if (last_count && (has_risen || is_high))
            simulation.waves.dump(dut, last_count - 1, has_risen ? RISING : FALLING);
        is_high = has_risen;
    }

  private:
    Simulation &simulation;
    const QData *count = nullptr;
    QData last_count = 0;
    bool is_high = false;
};

void lockstep_design_main(lockstep_drive *drive) {
    Simulation simulation(*drive);
    // A testbench may rely on the zeros that it gets when built by itself. +verilator+rand+reset+2
    // among the binding's plusargs asks for seeded first values.
    simulation.context.randReset(0);
    simulation.context.commandArgs(drive->argc, drive->argv);
    Vdut dut(&simulation.context);
    EdgeCounter edges(simulation);
    for (;;) {
        dut.eval();
        edges.dump_if_edge(dut);
        if (simulation.context.gotFinish() || !dut.eventsPending())
            break;
        simulation.context.time(dut.nextTimeSlot());
    }
    simulation.finish(dut);
}
