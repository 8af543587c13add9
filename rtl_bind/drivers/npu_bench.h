// Feeds a case to the ports of npu.sv, with a reset between runs.
#ifndef NPU_BENCH_H
#define NPU_BENCH_H

#include "driver_probe.h"
#include "port_schedule.h"

class NpuBench {
  public:
    explicit NpuBench(lockstep_drive &request)
        : job(request), probe(request, "npu", 0), schedule(schedule_for(request)) {
        start_run();
    }

    template <class Pins> void drive(Pins &pins) {
        // An offer stands until it is taken.
        is_offering = is_offering || (!reset_left && next < word_count && schedule->may_offer());
        pins.rst_n = !reset_left;
        pins.npu_valid = is_offering;
        pins.npu_instruction = word =
            is_offering ? words[next] : schedule->idle_word().value_or(word);
        pins.result_ready = schedule->takes_result(reset_left);
    }

    template <class Pins> void sample(const Pins &pins) {
        was_ready = pins.npu_ready;
        had_result = pins.result_valid;
    }

    bool step() {
        bool is_run_over = false;
        if (reset_left) {
            reset_left--;
        } else if (is_offering && was_ready) {
            is_offering = false;
            schedule->taken(next++);
            is_run_over = next == word_count && schedule->resets_at_once();
        } else if (next == word_count) {
            is_run_over = schedule->ends_run(was_ready, had_result);
        }
        if (is_run_over && ++run == job.run_count)
            return halt();
        if (is_run_over)
            start_run();
        return !(probe.poll_if_due() & LOCKSTEP_STOP);
    }

  private:
    void start_run() {
        words = lockstep_drive_program(&job, run, 0, &word_count);
        next = 0;
        reset_left = schedule->reset_cycles();
        schedule->start_run(run);
    }

    bool halt() {
        job.halted = 1;
        probe.halt();
        probe.poll();
        return false;
    }

    lockstep_drive &job;
    DriverProbe probe;
    std::unique_ptr<PortSchedule> schedule;
    const uint32_t *words = nullptr;
    size_t run = 0, word_count = 0, next = 0;
    uint32_t word = 0;
    unsigned reset_left = 0;
    bool is_offering = false, was_ready = false, had_result = false;
};

#endif
