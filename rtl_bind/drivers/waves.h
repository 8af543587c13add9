// An FST of cycles wave_first..wave_last. In it, cycle n's rising edge is at 10 n of the
// design's time units.
#ifndef WAVES_H
#define WAVES_H

#include "Vdut.h"
#include "lockstep.h"

enum Edge { RISING = 0, FALLING = 5 };
constexpr uint64_t TIME_PER_CYCLE = 10;

#if VM_TRACE_FST
#include "verilated_fst_c.h"

class Waves {
  public:
    explicit Waves(const lockstep_drive &request) : drive(request) {}

    // Call it once the design has settled after an edge.
    void dump(Vdut &dut, uint64_t cycle, Edge edge) {
        if (!drive.wave_path || cycle < drive.wave_first || cycle > drive.wave_last)
            return;
        if (!file.isOpen()) {
            dut.trace(&file, ALL_LEVELS);
            file.spTrace()->set_time_resolution(Verilated::threadContextp()->timeunitString());
            file.open(drive.wave_path);
        }
        file.dump(cycle * TIME_PER_CYCLE + edge);
    }

    void close() {
        file.close();
    }

  private:
    static constexpr int ALL_LEVELS = 99;
    const lockstep_drive &drive;
    VerilatedFstC file;
};
#else
struct Waves {
    explicit Waves(const lockstep_drive &) {}
    void dump(Vdut &, uint64_t, Edge) {}
    void close() {}
};
#endif

#endif
