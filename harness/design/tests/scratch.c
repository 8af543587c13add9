#include "harness/design/tests/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/files.h"

int scratch_enter(void **state) {
    *state = directory_create_temporary(&(failure){0});
    return *state ? chdir(*state) : -1;
}

int scratch_leave(void **state) {
    directory_remove(*state);
    free(*state);
    return chdir("/");
}

void put(const char *path, const char *text) {
    failure why;
    assert_true(directory_create_for(path, &why) && file_replace(path, text, strlen(text), &why));
}

void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s\n", part, text);
}
