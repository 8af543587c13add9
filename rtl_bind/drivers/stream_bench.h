// Feeds a case to a design that takes its instructions through valid and ready, with a reset
// between runs.
#ifndef STREAM_BENCH_H
#define STREAM_BENCH_H

#include "driver_probe.h"
#include "port_schedule.h"
#include "top_ports.h"
#if VM_SC
#include "systemc_kernel.h"
#else
#include "plain_kernel.h"
#endif

// What the binding calls something, or `fallback` if it leaves the macro undefined.
#define NAME_OR(macro, fallback)                                                                   \
    (std::strcmp(#macro, TEXT_OF(macro)) != 0 ? TEXT_OF(macro) : (fallback))
#define TEXT_OF(words) #words

// An empty name stands for a port that the design lacks. `reset`, which is active high, wins.
struct PortNames {
    std::string clock = "clk", reset_n = "rst_n", reset, valid = "valid", ready = "ready",
                instruction = "instruction", result_valid, result_ready, idle;
};

inline PortNames with_binding(const PortNames &usual) {
    return {NAME_OR(LOCKSTEP_PORT_CLOCK, usual.clock),
            NAME_OR(LOCKSTEP_PORT_RESET_N, usual.reset_n),
            NAME_OR(LOCKSTEP_PORT_RESET, usual.reset),
            NAME_OR(LOCKSTEP_PORT_VALID, usual.valid),
            NAME_OR(LOCKSTEP_PORT_READY, usual.ready),
            NAME_OR(LOCKSTEP_PORT_INSTRUCTION, usual.instruction),
            NAME_OR(LOCKSTEP_PORT_RESULT_VALID, usual.result_valid),
            NAME_OR(LOCKSTEP_PORT_RESULT_READY, usual.result_ready),
            NAME_OR(LOCKSTEP_PORT_IDLE, usual.idle)};
}

struct StreamPorts {
    StreamPorts(TopPorts &top, const PortNames &names)
        : is_reset_high(!names.reset.empty()),
          reset(is_reset_high ? top.input(names.reset, "ports.reset")
                              : top.input(names.reset_n, "ports.reset_n")),
          valid(top.input(names.valid, "ports.valid")),
          instruction(top.input(names.instruction, "ports.instruction")),
          result_ready(top.input(names.result_ready, "ports.result_ready")),
          ready(top.output(names.ready, "ports.ready")),
          result_valid(top.output(names.result_valid, "ports.result_valid")),
          idle(top.output(names.idle, "ports.idle")) {}

    bool is_reset_high;
    Port *reset, *valid, *instruction, *result_ready, *ready, *result_valid, *idle;
};

class StreamBench {
  public:
    StreamBench(lockstep_drive &request, TopPorts &top, const PortNames &names)
        : job(request), probe(request, lockstep_drive_isa(&request), 0), ports(top, names),
          schedule(schedule_for(request)), width(lockstep_drive_instruction_words(&request)),
          idle_words(width) {
        if (top.error.empty() && !fits(ports.instruction->bits))
            top.error = "the case has an instruction that is wider than the " +
                        std::to_string(ports.instruction->bits) + " bits of " + names.instruction;
        if (!top.error.empty())
            probe.refuse(top.error.c_str());
        start_run();
    }

    bool is_in_reset() const {
        return reset_left;
    }

    void set_reset(Vdut &, bool is_asserted) const {
        ports.reset->set(is_asserted == ports.is_reset_high);
    }

    void drive(Vdut &dut) {
        // An offer stands until it is taken.
        is_offering = is_offering || (!reset_left && next < length && schedule->may_offer());
        set_reset(dut, reset_left);
        ports.valid->set(is_offering);
        if (is_offering) {
            ports.instruction->put(offered(), width);
        } else if (std::optional<uint32_t> word = schedule->idle_word()) {
            std::fill(idle_words.begin(), idle_words.end(), *word);
            ports.instruction->put(idle_words.data(), width);
        }
        takes_result = schedule->takes_result(reset_left) || job.halted || !ports.result_ready;
        if (ports.result_ready)
            ports.result_ready->set(takes_result);
    }

    void sample(const Vdut &) {
        was_ready = ports.ready->is_high();
        had_result = ports.result_valid && ports.result_valid->is_high();
        was_busy = had_result || (ports.idle && !ports.idle->is_high());
        has_held_up |= !takes_result && (had_result || !ports.result_valid);
    }

    bool step() {
        if (job.halted)
            return ++cycles_halted < LOCKSTEP_QUIET_CYCLES ||
                   (!(probe.poll() & LOCKSTEP_STOP) && job.probed && cycles_halted < LONGEST_WATCH);
        bool is_run_over = false;
        if (reset_left) {
            reset_left--;
        } else if (is_offering && was_ready) {
            is_offering = has_reported_offer = false;
            schedule->taken(next++);
            is_run_over = next == length && schedule->resets_at_once();
        } else if (next == length) {
            is_run_over = schedule->ends_run(is_drained(), had_result);
        }
        if (is_run_over && ++run < job.run_count) {
            start_run();
        } else if (is_run_over) {
            job.halted = 1;
            probe.halt();
            return !(probe.poll() & LOCKSTEP_STOP);
        }
        return !probe.is_poll_due() || !(poll() & LOCKSTEP_STOP);
    }

  private:
    static constexpr unsigned LONGEST_WATCH = 4 * LOCKSTEP_QUIET_CYCLES;

    bool fits(unsigned bits) const {
        for (size_t each = 0; bits < 32 * width && each < job.run_count; each++) {
            size_t count = 0;
            const uint32_t *program = lockstep_drive_program(&job, each, 0, &count);
            for (size_t k = 0; k < count; k++) {
                unsigned below = unsigned(k % width) * 32;
                if (uint64_t(program[k]) >> (std::clamp(bits, below, below + 32) - below))
                    return false;
            }
        }
        return true;
    }

    const uint32_t *offered() const {
        return words + next * width;
    }

    void start_run() {
        words = lockstep_drive_program(&job, run, 0, &length);
        length /= width;
        next = quiet_cycles = 0;
        reset_left = schedule->reset_cycles();
        schedule->start_run(run);
    }

    // The checker knows what is still inside the design. Without it, only a long quiet can tell.
    bool is_drained() {
        quiet_cycles = was_busy || (!job.probed && !was_ready) ? 0 : quiet_cycles + 1;
        bool is_trusted = (job.probed || ports.idle) && was_ready;
        return quiet_cycles >= (is_trusted ? 1 : unsigned(LOCKSTEP_QUIET_CYCLES)) &&
               !probe.unfinished();
    }

    // Tells the checker whose fault a silence is, so that a probe need not watch the ports.
    unsigned poll() {
        if (has_held_up || (!is_offering && !probe.unfinished()))
            probe.stall();
        if (is_offering && !has_reported_offer && !probe.unfinished()) {
            probe.offer(offered());
            has_reported_offer = true;
        }
        has_held_up = false;
        return probe.poll();
    }

    lockstep_drive &job;
    DriverProbe probe;
    StreamPorts ports;
    std::unique_ptr<PortSchedule> schedule;
    unsigned width; // Of an instruction, in words.
    std::vector<uint32_t> idle_words;
    const uint32_t *words = nullptr;
    size_t run = 0, length = 0, next = 0, quiet_cycles = 0;
    unsigned reset_left = 0, cycles_halted = 0;
    bool is_offering = false, takes_result = false, has_reported_offer = false, has_held_up = false;
    bool was_ready = false, had_result = false, was_busy = false;
};

inline void run_stream(lockstep_drive &drive, const PortNames &usual) {
    PortNames names = with_binding(usual);
    Simulation simulation(drive);
#if VM_SC
    Vdut dut("TOP");
    TopPorts top(dut, names.clock);
    StreamBench bench(drive, top, names);
    BenchModule<StreamBench, Vdut> host("host", simulation, dut, dut, bench);
    if (top.error.empty()) {
        top.clock_socket->bind(host.clock);
        host.simulate();
    }
#else
    Vdut dut(&simulation.context);
    TopPorts top(dut, names.clock);
    StreamBench bench(drive, top, names);
    if (top.error.empty())
        run_plain(simulation, dut, top.clock(), bench, [] {});
#endif
}

#endif
