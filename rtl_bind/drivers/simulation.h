// What every driver needs of Verilator: a seeded context, fatal errors, waves and line coverage.
#ifndef SIMULATION_H
#define SIMULATION_H

#include <cstdio>
#include <random>
#include <string>

#include "Vdut.h"
#include "first_values.h"
#include "lockstep.h"
#include "power_up.h"
#include "verilated.h"
#include "waves.h"
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

void vl_finish(const char *, int, const char *) {
    Verilated::threadContextp()->gotFinish(true);
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
    std::string place = file && *file ? std::string(file) + ":" + std::to_string(line) + ": " : "";
    Verilated::runFlushCallbacks();
    Verilated::runExitCallbacks(); // Closes the waves.
    std::printf("%%Error: %s%s\n", place.c_str(), message);
    lockstep_drive_died(nullptr);
}

void vl_stop(const char *file, int line, const char *scope) {
    if (PowerUp::excuses(file, line))
        return;
    vl_fatal(file, line, scope, "Verilog $stop");
}

// Construct it before the design, whose flip-flops then start from the timing seed.
class Simulation {
  public:
    explicit Simulation(lockstep_drive &request) : drive(request), waves(request) {
        context.threads(1); // A forked snapshot would inherit no workers.
        context.randReset(2);
        // Verilator takes a positive int, and seeds from the clock if it is 0.
        context.randSeed(int(std::mt19937_64(drive.timing_seed)() % INT32_MAX) + 1);
        context.commandArgs(drive.argc, drive.argv);
        context.traceEverOn(VM_TRACE_FST);
    }

    void finish(Vdut &dut) {
        waves.close();
        dut.final();
#if VM_COVERAGE
        std::string option = context.commandArgsPlusMatch("lockstep_coverage=");
        if (!option.empty())
            context.coveragep()->write(option.substr(option.find('=') + 1).c_str());
#endif
        std::fflush(nullptr);
    }

    // A kernel calls this before the design is first evaluated, and the next in every cycle after
    // that. Assertions are off during a reset, since not every one has a `disable iff`.
    void power_up() {
        PowerUp::stage = PowerUp::FIRST_EVALUATION;
        context.assertOn(false);
    }

    void follow_reset(bool is_in_reset) {
        if (is_in_reset && PowerUp::stage == PowerUp::FIRST_EVALUATION)
            PowerUp::stage = PowerUp::FIRST_RESET;
        if (is_in_reset != is_checking)
            return;
        is_checking = !is_in_reset;
        context.assertOn(is_checking);
        PowerUp::stage = PowerUp::OVER;
    }

    // A driver that makes the clock asks this before each cycle.
    bool may_continue() const {
        return drive.cycles < drive.max_cycles && !context.gotFinish();
    }

    lockstep_drive &drive;
    VerilatedContext context;
    Waves waves;

  private:
    bool is_checking = false;
};

#endif
