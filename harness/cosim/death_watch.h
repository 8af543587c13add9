// Gets a verdict out of a simulator that crashes or exits under us.
#ifndef HARNESS_COSIM_DEATH_WATCH_H
#define HARNESS_COSIM_DEATH_WATCH_H

// Calls `last_words` on a fatal signal, which then takes its course if that returns.
void death_watch_signals(void (*last_words)(const char *cause));

#endif
