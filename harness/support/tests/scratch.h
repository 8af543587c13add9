// cmocka set-up and tear-down that run a test inside a temporary directory of its own.
#ifndef HARNESS_SUPPORT_TESTS_SCRATCH_H
#define HARNESS_SUPPORT_TESTS_SCRATCH_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/files.h"
#include "sim/support/unit_test.h"

static inline int enter_scratch(void **state) {
    *state = directory_create_temporary(&(failure){0});
    return *state ? chdir(*state) : -1;
}

static inline int leave_scratch(void **state) {
    int status = chdir("/");
    directory_remove(*state);
    free(*state);
    return status;
}

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

static inline void put_bytes(const char *path, const void *bytes, size_t size) {
    assert_true(file_replace(path, bytes, size, &(failure){0}));
}

static inline void put_text(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

static inline void assert_message(const failure *why, const char *part) {
    if (why->exit_code != EXIT_BAD_INPUT || !strstr(why->message, part))
        fail_msg("'%s' lacks '%s'\n", why->message, part);
}

#endif
