// What a testbench's own Verilator command needs for its tests to run in lockstep.
#ifndef HARNESS_VERILATOR_PASSIVE_FLAGS_H
#define HARNESS_VERILATOR_PASSIVE_FLAGS_H

#include "harness/design/design_options.h"
#include "harness/support/string_list.h"

bool passive_flags(const design_options *options, string_list *flags, failure *why);

#endif
