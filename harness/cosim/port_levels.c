// A passive co-simulation learns its case's port timing from a probe.
#include "harness/cosim/cosim.h"

void lockstep_ports(void *handle, uint64_t cycle, unsigned levels, const uint32_t *data) {
    test_case *learned = ((cosim_probe *)handle)->owner->learned;
    if (learned && learned->isa->is_streamed)
        case_record_ports(learned, cycle, levels, *data);
}
