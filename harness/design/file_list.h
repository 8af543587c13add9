// .f lists, as simulators read them; docs/reference/bindings.md says what they may hold.
#ifndef HARNESS_DESIGN_FILE_LIST_H
#define HARNESS_DESIGN_FILE_LIST_H

#include "harness/design/source_set.h"

bool file_list_read(source_set *set, const char *path, failure *why);

#endif
