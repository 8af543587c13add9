// Verilator runs initial blocks and combinational logic in one call, so only the source tells
// whether an error at time 0 comes from power-up values. A cached build may outlive the sources'
// place, so the answer is compiled into the driver.
#ifndef HARNESS_VERILATOR_ALWAYS_BLOCKS_H
#define HARNESS_VERILATOR_ALWAYS_BLOCKS_H

#include "harness/support/failure.h"
#include "harness/support/string_list.h"

// Writes Vdut_always.h in `directory`. It has a row of file name, first line and last line for each
// always block of `files` that may stop the simulation.
bool always_blocks_write(const string_list *files, const char *directory, failure *why);

#endif
