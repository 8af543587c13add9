#include "harness/support/child.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "sim/support/unit_test.h"

enum { LONG_REPLY = 300000 }; // More than a pipe holds.

static json_t *act(void *context) {
    const char *how = context;
    if (strcmp(how, "wait") == 0)
        pause();
    if (strcmp(how, "die") == 0)
        raise(SIGKILL);
    if (strcmp(how, "exit") == 0)
        _exit(EXIT_PASS);
    child_reply(json_pack("[o]", json_sprintf("%*s", LONG_REPLY, how)));
}

static void brings_back_a_long_reply(void **state) {
    (void)state;
    failure why;
    json_t *reply = child_run(&(child_job){.run = act, .context = "reply"}, &why);
    assert_int_equal(json_string_length(json_array_get(reply, 0)), LONG_REPLY);
    json_decref(reply);
}

static void says_why_there_is_no_reply(void **state) {
    (void)state;
    failure why;
    assert_null(child_run(&(child_job){act, "wait", .timeout_seconds = 0.05}, &why));
    assert_non_null(strstr(why.message, "time limit"));
    assert_null(child_run(&(child_job){act, "die", .is_group = true}, &why));
    assert_non_null(strstr(why.message, "died: Killed"));
    assert_null(child_run(&(child_job){.run = act, .context = "exit"}, &why));
    assert_non_null(strstr(why.message, "exit code 0 and no result"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(brings_back_a_long_reply),
                                       cmocka_unit_test(says_why_there_is_no_reply)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
