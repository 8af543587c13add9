// Says, cycle by cycle, when a streamed design is offered an instruction, when its results are
// refused and when it is reset.
#ifndef PORT_SCHEDULE_H
#define PORT_SCHEDULE_H

#include <memory>
#include <optional>
#include <vector>

#include "lockstep.h"
#include "pressure.h"

class PortSchedule {
  public:
    virtual ~PortSchedule() = default;
    virtual void start_run(size_t run) = 0;
    // The run's instruction of this number was taken in the cycle that is ending.
    virtual void taken(size_t instruction) = 0;
    // Asked in each cycle in which an instruction waits to be offered.
    virtual bool may_offer() = 0;
    // Asked in each cycle without an offer. With no word, the port stays as it is.
    virtual std::optional<uint32_t> idle_word() = 0;
    // Asked in each cycle, after those two.
    virtual bool takes_result(bool is_in_reset) = 0;
    // Asked at the end of each cycle once the run's last instruction has been taken, but for the
    // cycle in which it was.
    virtual bool ends_run(bool is_drained, bool had_result) = 0;
    virtual bool resets_at_once() const = 0;
    virtual unsigned reset_cycles() const = 0;

  protected:
    static constexpr unsigned RESET_CYCLES = 4;
};

// Obeys the timing of each instruction, to the cycle.
class CaseSchedule final : public PortSchedule {
  public:
    explicit CaseSchedule(const lockstep_drive &request) : drive(request) {}

    void start_run(size_t number) override {
        run = number;
        last = {};
        stalls.clear();
        restart(0);
    }

    void taken(size_t instruction) override {
        lockstep_drive_timing(&drive, run, instruction, &last);
        stalls.assign(last.stalls, last.stalls + last.stall_count);
        restart(instruction + 1);
    }

    bool may_offer() override {
        return elapsed >= next.gap;
    }

    std::optional<uint32_t> idle_word() override {
        return last.has_idle_word ? std::optional(last.idle_word) : std::nullopt;
    }

    bool takes_result(bool is_in_reset) override {
        if (is_in_reset)
            return true;
        uint64_t now = elapsed++;
        while (stall < stalls.size() && now >= uint64_t(stalls[stall].after) + stalls[stall].cycles)
            stall++;
        return stall == stalls.size() || now < stalls[stall].after;
    }

    bool ends_run(bool is_drained, bool) override {
        bool is_due = elapsed + 1 >= last.tail;
        return is_last_run() || !last.tail ? is_drained && is_due : is_due;
    }

    bool resets_at_once() const override {
        return last.tail == 1 && !is_last_run();
    }

    unsigned reset_cycles() const override {
        return last.reset_cycles ? last.reset_cycles : RESET_CYCLES;
    }

  private:
    void restart(size_t instruction) {
        lockstep_drive_timing(&drive, run, instruction, &next);
        elapsed = stall = 0;
    }

    bool is_last_run() const {
        return run + 1 == drive.run_count;
    }

    const lockstep_drive &drive;
    size_t run = 0, stall = 0;
    uint64_t elapsed = 0;
    lockstep_timing last{}, next{};
    std::vector<lockstep_span> stalls;
};

// The timing of version 1 traces. They replay only while it draws the same numbers in this order.
class PerCycleSchedule final : public PortSchedule {
  public:
    explicit PerCycleSchedule(const lockstep_drive &request)
        : run_count(request.run_count), gaps(request.timing_seed, 0),
          backpressure(request.timing_seed, 1) {}

    void start_run(size_t run) override {
        results_left = run + 1 < run_count && gaps.below(2) ? 1 + gaps.below(LANES) : 0;
    }

    void taken(size_t) override {}

    bool may_offer() override {
        return !gaps.stalls();
    }

    std::optional<uint32_t> idle_word() override {
        return gaps.word();
    }

    bool takes_result(bool) override {
        return !backpressure.stalls();
    }

    bool ends_run(bool is_drained, bool had_result) override {
        return is_drained || (had_result && results_left && !--results_left);
    }

    bool resets_at_once() const override {
        return false;
    }

    unsigned reset_cycles() const override {
        return RESET_CYCLES;
    }

  private:
    static constexpr unsigned LANES = 16;
    size_t run_count;
    Pressure gaps, backpressure;
    unsigned results_left = 0; // Cycles of output before a reset cuts it short; 0: it does not.
};

inline std::unique_ptr<PortSchedule> schedule_for(const lockstep_drive &drive) {
    lockstep_timing first;
    if (lockstep_drive_timing(&drive, 0, 0, &first))
        return std::make_unique<CaseSchedule>(drive);
    return std::make_unique<PerCycleSchedule>(drive);
}

#endif
