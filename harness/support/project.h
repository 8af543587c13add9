// The project that a design belongs to: its git checkout, or else the working directory. A trace's
// paths count from there, so that it replays in another checkout.
#ifndef HARNESS_SUPPORT_PROJECT_H
#define HARNESS_SUPPORT_PROJECT_H

#include <stdbool.h>

// The checkout that holds `path`, which may be NULL; or else the present project. The caller frees
// the result.
char *project_of(const char *path);
// `path` as it is in the project `to`, if it lies in the project `from`; otherwise NULL.
char *project_move_path(const char *path, const char *from, const char *to);
bool project_is_checkout(const char *project);

#endif
