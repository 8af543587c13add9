// What a testbench's own Verilator command needs for its tests to run in lockstep.
#ifndef HARNESS_DESIGN_PASSIVE_FLAGS_H
#define HARNESS_DESIGN_PASSIVE_FLAGS_H

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

bool passive_flags(const char *dut, bool ports_only, string_list *flags, failure *why);

#endif
