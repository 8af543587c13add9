// Takes demo_otpu through a case's runs: reset, run until every slice halts, and again.
#ifndef OTPU_BENCH_H
#define OTPU_BENCH_H

#include "otpu_slice.h"

class OtpuBench {
  public:
    static constexpr unsigned ARGUMENTS = 8;

    explicit OtpuBench(lockstep_drive &request) : job(request) {
        for (unsigned number = 0; number < job.slice_count; number++)
            slices.emplace_back(job, number);
        start_run();
    }

    bool is_in_reset() const {
        return reset_left;
    }

    template <class Pins> static void set_reset(Pins &pins, bool is_asserted) {
        pins.rst_ni = !is_asserted;
    }

    template <class Pins> void drive(Pins &pins) {
        pins.rst_ni = !reset_left;
        for (unsigned k = 0; reset_left && k < ARGUMENTS; k++)
            pins.args_i[k] = lockstep_drive_arguments(&job, run)[k];
        for (OtpuSlice &slice : slices)
            slice.drive(pins);
    }

    template <class Pins> void sample(const Pins &pins) {
        for (OtpuSlice &slice : slices)
            slice.sample(pins);
    }

    bool step() {
        if (reset_left) {
            reset_left--;
            return true;
        }
        bool all_halted = true, any_failed = false, is_wanted = true;
        for (OtpuSlice &slice : slices) {
            slice.serve_request();
            is_wanted &= slice.answer_checker();
            all_halted &= slice.has_halted;
            any_failed |= slice.has_failed;
        }
        bool is_last_run = run + 1 == job.run_count;
        job.halted = all_halted && !any_failed && is_last_run;
        bool awaits_checker = job.probed && is_last_run && !any_failed;
        if (!(all_halted || any_failed) || awaits_checker || --drain_left)
            return is_wanted;
        if (any_failed || ++run == job.run_count)
            return false;
        start_run();
        return is_wanted;
    }

    void finish() {
        for (OtpuSlice &slice : slices)
            slice.finish();
    }

    std::deque<OtpuSlice> slices;

  private:
    // The probes report a halt one edge late.
    static constexpr unsigned DRAIN_CYCLES = LOCKSTEP_QUIET_CYCLES + 2;

    void start_run() {
        reset_left = OtpuSlice::RESET_CYCLES;
        drain_left = DRAIN_CYCLES;
        for (OtpuSlice &slice : slices)
            slice.start_run(run);
    }

    lockstep_drive &job;
    size_t run = 0;
    unsigned reset_left = 0, drain_left = 0;
};

#endif
