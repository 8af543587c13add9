// The generated C++ of a mechanical mutant calls this when its line runs.
#ifndef MUTANT_MARK_H
#define MUTANT_MARK_H

extern "C" int lockstep_mutant_reached(const char *mark);

#endif
