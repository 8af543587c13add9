// What surrounds one slice of demo_otpu: its boot ROM, its DRAM port and the host.
#ifndef OTPU_SLICE_H
#define OTPU_SLICE_H

#include <deque>

#include "dram.h"
#include "wide_pins.h"

class OtpuSlice {
  public:
    OtpuSlice(const lockstep_drive &request, unsigned slice_number)
        : dram(request, slice_number), job(request), number(slice_number),
          probe(request, "otpu", slice_number), stalls(request.timing_seed, 2 * slice_number + 1) {
        host_writes = lockstep_drive_host_writes(&job, number, &host_writes_left);
        probe.will_audit(LOCKSTEP_OTPU_DRAM);
    }

    void start_run(size_t run) {
        program = lockstep_drive_program(&job, run, number, &instruction_count);
        instruction_count /= Beat().size();
        responses.clear();
    }

    template <class Pins> void drive(Pins &pins) {
        Beat instruction{};
        uint32_t pc = pins.boot_addr_o[number];
        if (pc < instruction_count)
            std::memcpy(&instruction, program + size_t(pc) * instruction.size(), sizeof(Beat));
        put_beat(pins.boot_data_i[number], instruction);
        pins.boot_count_i[number] = uint32_t(instruction_count);
        pins.dram_req_ready_i[number] = is_ready = !stalls.stalls();

        bool is_answering = !responses.empty() && responses.front().cycle <= job.cycles;
        pins.dram_rsp_valid_i[number] = is_answering;
        if (is_answering) {
            put_beat(pins.dram_rsp_data_i[number], responses.front().data);
            responses.pop_front();
        }
    }

    template <class Pins> void sample(const Pins &pins) {
        has_halted = pins.halted_o[number];
        has_failed = pins.error_o[number];
        taken.is_valid = is_ready && pins.dram_req_valid_o[number];
        if (!taken.is_valid)
            return;
        taken.is_write = pins.dram_req_write_o[number];
        taken.address = pins.dram_req_addr_o[number] / sizeof(Beat) * sizeof(Beat);
        taken.enables = pins.dram_req_be_o[number];
        taken.data = get_beat(pins.dram_req_data_o[number]);
    }

    void serve_request() {
        if (taken.is_valid && taken.is_write) {
            port->write(taken.address, &taken.data, sizeof(Beat), taken.enables);
        } else if (taken.is_valid) {
            Response &response = responses.emplace_back();
            response.cycle = job.cycles + port->read(taken.address, &response.data, sizeof(Beat));
        }
    }

    // UINT64_MAX when the host has nothing left to write.
    uint64_t next_host_cycle() const {
        return host_writes_left ? std::max(host_writes->cycle, FIRST_HOST_CYCLE) : UINT64_MAX;
    }

    void land_host_writes(Bus &bus) {
        for (; next_host_cycle() <= job.cycles; host_writes++, host_writes_left--) {
            bus.write(host_writes->address, &host_writes->value, sizeof host_writes->value, 0xf);
            probe.host_wrote(*host_writes);
        }
    }

    // False when the checker has its verdict.
    bool answer_checker() {
        unsigned request = has_halted ? probe.poll() : probe.poll_if_due();
        if (request & LOCKSTEP_AUDIT)
            dram.audit(probe, job.cycles, request & LOCKSTEP_RECENT);
        return !(request & LOCKSTEP_STOP);
    }

    void finish() {
        dram.audit(probe, LOCKSTEP_AT_END, false);
        if (job.final_state_directory)
            dram.save(job.final_state_directory);
    }

    static constexpr uint64_t RESET_CYCLES = 4;
    Dram dram;
    Bus *port = &dram; // The core's way to `dram`.
    bool has_halted = false, has_failed = false;

  private:
    static constexpr uint64_t FIRST_HOST_CYCLE = RESET_CYCLES + 1; // The program has begun.

    struct Request {
        bool is_valid, is_write;
        uint64_t address;
        uint32_t enables;
        Beat data;
    };
    struct Response {
        uint64_t cycle;
        Beat data;
    };

    const lockstep_drive &job;
    unsigned number;
    DriverProbe probe;
    Pressure stalls;
    const uint32_t *program = nullptr;
    const lockstep_host_write *host_writes;
    size_t instruction_count = 0, host_writes_left = 0;
    bool is_ready = false;
    Request taken{};
    std::deque<Response> responses;
};

#endif
