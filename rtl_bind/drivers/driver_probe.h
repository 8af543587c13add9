// A driver's own place among a slice's probes. In a build without probes it does nothing.
#ifndef DRIVER_PROBE_H
#define DRIVER_PROBE_H

#include "lockstep.h"

class DriverProbe {
  public:
    DriverProbe(const lockstep_drive &request, const char *isa, unsigned slice)
        : drive(request),
          handle(request.probed ? lockstep_attach(isa, "driver", int(slice)) : nullptr) {}
    DriverProbe(const DriverProbe &) = delete;
    ~DriverProbe() {
        if (handle)
            lockstep_detach(handle, drive.cycles ? drive.cycles - 1 : 0);
    }

    unsigned poll() {
        return handle ? lockstep_poll(handle, drive.cycles, &wake) : 0;
    }

    bool is_poll_due() const {
        return handle && drive.cycles >= wake;
    }

    unsigned poll_if_due() {
        return is_poll_due() ? poll() : 0;
    }

    uint64_t unfinished() const {
        return handle ? lockstep_unfinished(handle) : 0;
    }

    void offer(const uint32_t *instruction) {
        if (handle)
            lockstep_offer(handle, drive.cycles, instruction);
    }

    void stall() {
        if (handle)
            lockstep_stall(handle, drive.cycles);
    }

    // The driver cannot run this design, and returns without a cycle.
    void refuse(const char *reason) {
        if (handle)
            lockstep_refuse(handle, reason);
        else
            lockstep_drive_failed(reason);
    }

    void halt() {
        if (handle)
            lockstep_halt(handle, drive.cycles);
    }

    void host_wrote(const lockstep_host_write &write) {
        if (handle)
            lockstep_host(handle, drive.cycles, write.address, write.value);
    }

    void will_audit(unsigned space) {
        if (handle)
            lockstep_will_audit(handle, 1u << space);
    }

    bool next_written_page(bool only_recent, uint64_t &address) {
        return handle && lockstep_next_written_page(handle, only_recent, &address);
    }

    void audit(uint64_t cycle, unsigned space, uint64_t address, unsigned count,
               const uint32_t *data) {
        if (handle)
            lockstep_audit(handle, cycle, space, address, 1, count, data);
    }

  private:
    const lockstep_drive &drive;
    void *handle;
    uint64_t wake = 0;
};

#endif
