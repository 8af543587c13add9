#include "harness/nightly/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/nightly/quantities.h"
#include "harness/result/result.h"
#include "sim/support/alloc.h"

enum { WAIT_MILLISECONDS = 200, READ_BYTES = 1 << 16 };

typedef struct {
    task work;
    pid_t process;
    double started;
    byte_buffer output;
} worker;

// The first `running` of both arrays are in use.
struct pool {
    worker *workers;
    struct pollfd *pipes;
    unsigned slots, running;
    sigset_t stop_signals, previous_mask;
};

pool *pool_create(unsigned slots) {
    pool *workers = allocate_zeroed(1, sizeof *workers);
    workers->workers = allocate_zeroed(slots, sizeof *workers->workers);
    workers->pipes = allocate_zeroed(slots, sizeof *workers->pipes);
    workers->slots = slots;
    sigemptyset(&workers->stop_signals);
    sigaddset(&workers->stop_signals, SIGINT);
    sigaddset(&workers->stop_signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &workers->stop_signals, &workers->previous_mask);
    return workers;
}

bool pool_has_room(const pool *workers) {
    return workers->running < workers->slots;
}

bool pool_is_idle(const pool *workers) {
    return workers->running == 0;
}

bool pool_interrupted(const pool *workers) {
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &workers->stop_signals);
    return !sigisemptyset(&pending);
}

static void kill_own_group(int signal_number) {
    (void)signal_number;
    kill(0, SIGKILL);
}

// Its own group keeps a terminal's Ctrl-C from looking like a crash of the case.
static _Noreturn void become_worker(const pool *workers, const task *work, pid_t owner, int out) {
    if (setpgid(0, 0) != 0)
        _exit(EXIT_BAD_INPUT);
    signal(SIGUSR1, kill_own_group);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    if (getppid() != owner)
        _exit(EXIT_BAD_INPUT);
    sigprocmask(SIG_SETMASK, &workers->previous_mask, NULL);
    json_t *result = work->run(work->context, work->id);
    char *text = json_dumps(result, JSON_COMPACT);
    _exit(text && dprintf(out, "%s", text) > 0 ? EXIT_PASS : EXIT_BAD_INPUT);
}

bool pool_start(pool *workers, task next, failure *why) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(why, "cannot start a case: %s; try a smaller -j", strerror(errno));
    fflush(NULL);
    pid_t owner = getpid(), process = fork();
    if (process == 0)
        become_worker(workers, &next, owner, ends[1]);
    if (process < 0)
        fail(why, "cannot start a case: %s; try a smaller -j", strerror(errno));
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    setpgid(process, process); // Whichever side is first, the group exists before it is killed.
    workers->workers[workers->running] = (worker){next, process, monotonic_seconds(), {0}};
    workers->pipes[workers->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return true;
}

// Ends the worker and all that it started, frees its slot and returns its wait status.
static int release(pool *workers, unsigned slot) {
    worker *ended = &workers->workers[slot];
    int status = 0;
    kill(-ended->process, SIGKILL);
    waitpid(ended->process, &status, 0);
    close(workers->pipes[slot].fd);
    buffer_free(&ended->output);
    workers->running--;
    *ended = workers->workers[workers->running];
    workers->pipes[slot] = workers->pipes[workers->running];
    return status;
}

static task_ending finish(pool *workers, unsigned slot, bool overdue) {
    const worker *ended = &workers->workers[slot];
    task_ending ending = {
        ended->work.id, json_loadb((const char *)ended->output.bytes, ended->output.size, 0, NULL),
        monotonic_seconds() - ended->started};
    int status = release(workers, slot);
    if (ending.result)
        return ending;
    failure why;
    if (overdue)
        fail(&why, "its process did not end in time, and was killed");
    else if (WIFSIGNALED(status))
        fail(&why, "its process died: %s", strsignal(WTERMSIG(status)));
    else
        fail(&why, "its process ended with exit code %d and no result", WEXITSTATUS(status));
    ending.result = result_from_failure(&why);
    return ending;
}

// False at the end of the output.
static bool read_some(int pipe_end, byte_buffer *output) {
    char bytes[READ_BYTES];
    ssize_t size = read(pipe_end, bytes, sizeof bytes);
    if (size > 0)
        buffer_append(output, bytes, (size_t)size);
    return size > 0;
}

bool pool_collect(pool *workers, task_ending *ending) {
    if (poll(workers->pipes, workers->running, WAIT_MILLISECONDS) < 0 || pool_interrupted(workers))
        return false;
    for (unsigned slot = 0; slot < workers->running; slot++) {
        worker *each = &workers->workers[slot];
        bool readable = workers->pipes[slot].revents;
        bool overdue =
            !readable && monotonic_seconds() - each->started > each->work.deadline_seconds;
        if (overdue || (readable && !read_some(workers->pipes[slot].fd, &each->output))) {
            *ending = finish(workers, slot, overdue);
            return true;
        }
    }
    return false;
}

void pool_destroy(pool *workers) {
    while (workers->running)
        release(workers, 0);
    // Taking the pending signals lets the owner go on to save and report.
    while (sigtimedwait(&workers->stop_signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &workers->previous_mask, NULL);
    free(workers->workers);
    free(workers->pipes);
    free(workers);
}
