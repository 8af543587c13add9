// Finds out why a simulator stops under us, and whether the RTL is to blame.
#ifndef HARNESS_SUPPORT_DEATH_WATCH_H
#define HARNESS_SUPPORT_DEATH_WATCH_H

#include <stdbool.h>

// The cause of a $fatal or a failed assertion starts with "FILE:LINE: ". What is not the RTL's
// fault is an error: a crash in our code or the model's, or a simulation that is wrongly set up.
typedef void (*death_handler)(const char *cause, bool is_rtl_fault);

// Calls `handler` on a fatal signal, which then takes its course if that returns. From now on
// stdout passes through a filter that notes Verilator's messages. `design_code` is an address in
// the design's shared object, or NULL inside someone else's testbench.
void death_watch_start(death_handler handler, const void *design_code);
// Calls the handler for the fatal error that Verilator has just printed.
void death_watch_report_printed(void);
// Within a handler of signals or of exit(): whether the design was running, not code that it called
// in ours.
bool death_watch_design_was_running(void);

#endif
