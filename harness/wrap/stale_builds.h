// A runner that caches by dates or by sources would hand back a simulator that was built without
// the probes. So such builds are set aside while it runs, which makes it build them again.
#ifndef HARNESS_WRAP_STALE_BUILDS_H
#define HARNESS_WRAP_STALE_BUILDS_H

#include "harness/wrap/shim.h"

// Searches below the working directory, and below the directories that `command` names. Returns the
// files that it renamed: each stale build's makefile and executable.
string_list stale_builds_set_aside(const shim *probes, char **command);
// Puts back those that have not been made again, returns how many, and frees the list.
size_t stale_builds_restore(string_list *files);

#endif
