// Where this copy of lockstep keeps its files: found from the command or the shared library, built
// or installed.
#ifndef HARNESS_SUPPORT_INSTALLATION_H
#define HARNESS_SUPPORT_INSTALLATION_H

#include "harness/support/failure.h"

typedef enum {
    INSTALLED_RTL_BIND,
    INSTALLED_HEADERS,
    INSTALLED_LIBRARIES,
    INSTALLED_PYTHON
} installed_part;

// The path of `name` within the part, whether or not it exists; NULL if there is no installation.
char *installation_path(installed_part part, const char *name, failure *why);

#endif
