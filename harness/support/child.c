#include "harness/support/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/duration.h"

enum { READ_BYTES = 1 << 16, LONGEST_POLL_SECONDS = 3600 };

static int reply_socket = -1; // In a child.

void child_reply(json_t *reply) {
    fflush(NULL);
    char *text = json_dumps(reply, JSON_COMPACT);
    _exit(text && dprintf(reply_socket, "%s", text) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void kill_own_group(int signal_number) {
    (void)signal_number;
    kill(0, SIGKILL);
}

static void lower_limit(unsigned resource, uint64_t value) {
    struct rlimit limits;
    getrlimit(resource, &limits);
    limits.rlim_cur = value < limits.rlim_max ? value : limits.rlim_max;
    setrlimit(resource, &limits);
}

static void become_child(const child_job *job, pid_t parent, int own_end) {
    if (job->is_group && (setpgid(0, 0) != 0 || signal(SIGUSR1, kill_own_group) == SIG_ERR))
        _exit(EXIT_FAILURE);
    prctl(PR_SET_PDEATHSIG, job->is_group ? SIGUSR1 : SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    lower_limit(RLIMIT_CORE, 0);
    if (job->memory_limit)
        lower_limit(RLIMIT_DATA, job->memory_limit);
    if (reply_socket >= 0)
        close(reply_socket);
    reply_socket = own_end;
}

bool child_fork(child_process *child, const child_job *job, failure *why) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(why, "its process could not be started: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), process = fork();
    if (process == 0) {
        close(ends[0]);
        become_child(job, parent, ends[1]);
        *child = (child_process){*job, .socket = ends[1]};
        return true;
    }
    if (process < 0) {
        fail(why, "its process could not be started: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    // Whichever side is first, the group exists before it is killed.
    if (process > 0 && job->is_group)
        setpgid(process, process);
    *child = (child_process){*job, process, ends[0], .started = monotonic_seconds()};
    return process > 0;
}

bool child_start(child_process *child, const child_job *job, failure *why) {
    bool has_started = child_fork(child, job, why);
    if (has_started && !child->process)
        child_reply(job->run(job->context));
    return has_started;
}

static double seconds_left(const child_process *child) {
    return child->job.timeout_seconds > 0
               ? child->started + child->job.timeout_seconds - monotonic_seconds()
               : INFINITY;
}

static void read_reply(child_process *child) {
    char bytes[READ_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(child->socket, bytes, sizeof bytes));
    if (size > 0)
        buffer_append(&child->reply, bytes, (size_t)size);
    child->has_replied = size <= 0;
}

size_t child_wait(child_process *children, size_t count, double seconds) {
    struct pollfd *sockets = allocate_zeroed(count, sizeof *sockets);
    double end = monotonic_seconds() + seconds;
    size_t ended = count;
    do {
        double pause = fmin(end - monotonic_seconds(), LONGEST_POLL_SECONDS);
        for (size_t i = 0; i < count; i++) {
            sockets[i] = (struct pollfd){.fd = children[i].socket, .events = POLLIN};
            pause = fmin(pause, seconds_left(&children[i]));
        }
        if (poll(sockets, count, (int)ceil(fmax(pause, 0) * 1000)) < 0)
            break;
        for (size_t i = 0; i < count && ended == count; i++) {
            if (sockets[i].revents)
                read_reply(&children[i]);
            if (sockets[i].revents ? children[i].has_replied : seconds_left(&children[i]) <= 0)
                ended = i;
        }
    } while (ended == count && monotonic_seconds() < end);
    free(sockets);
    return ended;
}

json_t *child_finish(child_process *child, failure *why) {
    int status = 0;
    kill(child->job.is_group ? -child->process : child->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->process, &status, 0));
    close(child->socket);
    json_t *reply = json_loadb((const char *)child->reply.bytes, child->reply.size, 0, NULL);
    buffer_free(&child->reply);
    if (reply)
        return reply;
    if (!child->has_replied)
        fail(why, "its process passed its time limit of %g s", child->job.timeout_seconds);
    else if (WIFSIGNALED(status))
        fail(why, "its process died: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == EXIT_BAD_INPUT)
        fail(why, "its process ran out of memory");
    else
        fail(why, "its process ended with exit code %d and no result", WEXITSTATUS(status));
    return NULL;
}

json_t *child_join(child_process *child, failure *why) {
    while (child_wait(child, 1, INFINITY) != 0)
        continue;
    return child_finish(child, why);
}

json_t *child_run(const child_job *job, failure *why) {
    child_process child;
    return child_start(&child, job, why) ? child_join(&child, why) : NULL;
}
