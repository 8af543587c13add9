// The calls that pass elements, as lockstep_pkg.sv imports them. From C the data may have any
// length; over DPI it is one vector, and a count that overruns it must not be believed.
#include "harness/cosim/cosim.h"

void lockstep_vector_load_program(void *probe, uint32_t first_word, unsigned count,
                                  const uint32_t *data);
void lockstep_vector_load(void *probe, unsigned space, uint64_t address, unsigned stride,
                          unsigned count, const uint32_t *data);
void lockstep_vector_audit(void *probe, uint64_t cycle, unsigned space, uint64_t address,
                           unsigned stride, unsigned count, const uint32_t *data);
void lockstep_vector_write(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                           uint64_t address, unsigned count, const uint32_t *data);
void lockstep_vector_write_masked(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                                  uint64_t address, uint64_t enables, const uint32_t *data);
void lockstep_vector_write_lanes(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                                 uint32_t row, uint32_t enables, const uint32_t *addresses,
                                 const uint32_t *data);

static bool fits_bytes(const cosim_probe *probe, const char *call, unsigned count, unsigned width) {
    unsigned most = LOCKSTEP_DATA_WORDS * (unsigned)sizeof(uint32_t);
    if ((uint64_t)count * width <= most)
        return true;
    cosim_fail(probe->owner,
               "a probe passes %u elements to lockstep_%s, but its data holds only %u", count, call,
               most / width);
    return false;
}

// The call itself reports a space that does not exist.
static bool fits(const cosim_probe *probe, const char *call, unsigned space, unsigned count) {
    const isa *set = probe->owner->isa;
    return !set || space >= set->space_count ||
           fits_bytes(probe, call, count, set->spaces[space].element_bytes);
}

static unsigned lanes_up_to_last(uint64_t enables) {
    return enables ? 64 - (unsigned)__builtin_clzll(enables) : 0;
}

void lockstep_vector_load_program(void *probe, uint32_t first_word, unsigned count,
                                  const uint32_t *data) {
    if (fits_bytes(probe, "load_program", count, sizeof *data))
        lockstep_load_program(probe, first_word, count, data);
}

void lockstep_vector_load(void *probe, unsigned space, uint64_t address, unsigned stride,
                          unsigned count, const uint32_t *data) {
    if (fits(probe, "load", space, count))
        lockstep_load(probe, space, address, stride, count, data);
}

void lockstep_vector_audit(void *probe, uint64_t cycle, unsigned space, uint64_t address,
                           unsigned stride, unsigned count, const uint32_t *data) {
    if (fits(probe, "audit", space, count))
        lockstep_audit(probe, cycle, space, address, stride, count, data);
}

void lockstep_vector_write(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                           uint64_t address, unsigned count, const uint32_t *data) {
    if (fits(probe, "write", space, count))
        lockstep_write(probe, cycle, unit, space, address, count, data);
}

void lockstep_vector_write_masked(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                                  uint64_t address, uint64_t enables, const uint32_t *data) {
    if (fits(probe, "write_masked", space, lanes_up_to_last(enables)))
        lockstep_write_masked(probe, cycle, unit, space, address, enables, data);
}

void lockstep_vector_write_lanes(void *probe, uint64_t cycle, unsigned unit, unsigned space,
                                 uint32_t row, uint32_t enables, const uint32_t *addresses,
                                 const uint32_t *data) {
    if (fits(probe, "write_lanes", space, lanes_up_to_last(enables)))
        lockstep_write_lanes(probe, cycle, unit, space, row, enables, addresses, data);
}
