// Feeds a case to the ports of npu.sv, with seeded gaps and backpressure and a reset between runs.
#ifndef NPU_BENCH_H
#define NPU_BENCH_H

#include "driver_probe.h"
#include "pressure.h"

class NpuBench {
  public:
    explicit NpuBench(lockstep_drive &request)
        : job(request), probe(request, "npu", 0), gaps(request.timing_seed, 0),
          backpressure(request.timing_seed, 1) {
        start_run();
    }

    template <class Pins> void drive(Pins &pins) {
        // An offer stands until it is taken. Without one the word is noise, as on a shared bus.
        is_offering = is_offering || (!reset_left && next < word_count && !gaps.stalls());
        pins.rst_n = !reset_left;
        pins.npu_valid = is_offering;
        pins.npu_instruction = is_offering ? words[next] : gaps.word();
        pins.result_ready = !backpressure.stalls();
    }

    template <class Pins> void sample(const Pins &pins) {
        was_ready = pins.npu_ready;
        had_result = pins.result_valid;
    }

    bool step() {
        if (reset_left) {
            reset_left--;
        } else if (is_offering && was_ready) {
            is_offering = false;
            next++;
        } else if (next == word_count && (was_ready || cuts_output_short())) {
            if (++run == job.run_count)
                return halt();
            start_run();
        }
        return !(probe.poll_if_due() & LOCKSTEP_STOP);
    }

  private:
    static constexpr unsigned RESET_CYCLES = 4, LANES = 16;

    void start_run() {
        words = lockstep_drive_program(&job, run, 0, &word_count);
        next = 0;
        reset_left = RESET_CYCLES;
        // Half of the resets land inside OUTPUT_ST, if the run's last instruction has one.
        output_cycles_left = run + 1 < job.run_count && gaps.below(2) ? 1 + gaps.below(LANES) : 0;
    }

    bool cuts_output_short() {
        return had_result && output_cycles_left && !--output_cycles_left;
    }

    bool halt() {
        job.halted = 1;
        probe.halt();
        probe.poll();
        return false;
    }

    lockstep_drive &job;
    DriverProbe probe;
    Pressure gaps, backpressure;
    const uint32_t *words = nullptr;
    size_t run = 0, word_count = 0, next = 0;
    unsigned reset_left = 0, output_cycles_left = 0;
    bool is_offering = false, was_ready = false, had_result = false;
};

#endif
