// Lets a driver name every port of the top, which it needs to tie off those that it does not drive.
#ifndef HARNESS_VERILATOR_PORT_LIST_H
#define HARNESS_VERILATOR_PORT_LIST_H

#include "harness/support/failure.h"

// Writes Vdut_ports.h from the Vdut.h in `directory`. Its LOCKSTEP_INPUTS(X) and
// LOCKSTEP_OUTPUTS(X) apply X to each port's name; an inout counts as an output.
bool port_list_write(const char *directory, failure *why);

#endif
