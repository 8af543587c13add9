#include "harness/nightly/pool.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/json_fields.h"
#include "sim/support/unit_test.h"

enum { ANSWERS, CRASHES, EXITS, HANGS, BEHAVIOURS };
enum { LONG_ANSWER = 300000, NO_DEADLINE = 3600 };

static json_t *behave(const void *context, case_id id) {
    (void)context;
    if (id.position == CRASHES)
        raise(SIGKILL);
    if (id.position == EXITS)
        _exit(3);
    while (id.position == HANGS)
        pause();
    return json_pack("{s:o}", "message", json_sprintf("%*s", LONG_ANSWER, "answer"));
}

static void every_task_gets_a_result(void **state) {
    (void)state;
    static const char *const messages[] = {"answer", "died: Killed", "exit code 3", "time limit"};
    pool *workers = pool_create(BEHAVIOURS);
    failure why;
    for (uint64_t i = 0; i < BEHAVIOURS; i++)
        assert_true(
            pool_start(workers, (task){behave, NULL, {0, i}, i == HANGS ? 1 : NO_DEADLINE}, &why));
    assert_false(pool_has_room(workers));
    unsigned ended = 0;
    for (task_ending ending; !pool_is_idle(workers);) {
        if (!pool_collect(workers, &ending))
            continue;
        assert_non_null(strstr(get_text(ending.result, "message"), messages[ending.id.position]));
        ended |= 1U << ending.id.position;
        json_decref(ending.result);
    }
    assert_int_equal(ended, (1U << BEHAVIOURS) - 1);
    pool_destroy(workers);
}

static void an_interrupt_is_only_noted(void **state) {
    (void)state;
    pool *workers = pool_create(1);
    assert_false(pool_interrupted(workers));
    raise(SIGINT);
    assert_true(pool_interrupted(workers));
    pool_destroy(workers);
}

// Both processes hold the pipe open for as long as they live.
static json_t *hang_with_a_child(const void *pipe_end, case_id id) {
    if (fork() == 0 && write(*(const int *)pipe_end, "", 1) != 1)
        _exit(1);
    return behave(NULL, id);
}

static void workers_die_with_their_owner(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t owner = fork();
    if (owner == 0) {
        failure why;
        pool_start(pool_create(1), (task){hang_with_a_child, &ends[1], {0, HANGS}, NO_DEADLINE},
                   &why);
        behave(NULL, (case_id){0, HANGS});
    }
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 1);
    kill(owner, SIGKILL);
    waitpid(owner, NULL, 0);
    alarm(60); // A survivor would block the read for ever.
    assert_int_equal(read(ends[0], &byte, 1), 0);
    alarm(0);
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_task_gets_a_result),
                                       cmocka_unit_test(an_interrupt_is_only_noted),
                                       cmocka_unit_test(workers_die_with_their_owner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
