// A trace's window: the events of the instructions still in the reorder buffers, put together
// again from what the checker knows. Nothing is recorded for it while a run goes well.
#ifndef HARNESS_TRACE_WINDOW_H
#define HARNESS_TRACE_WINDOW_H

#include "harness/checker/checker.h"

// Appends an event log that leads a checker, resumed from history_inputs(), to the same verdict.
void window_write(const checker *concluded, byte_buffer *log);

#endif
