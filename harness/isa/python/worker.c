#include "harness/isa/python/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/isa/guard.h"
#include "harness/support/installation.h"

enum {
    THEIR_SOCKET = 3,
    THEIR_LIFELINE = 4,
    MOST_QUEUED_BYTES = 1 << 20,
    RECEIVE_BYTES = 1 << 16,
    // Python reports a hang itself, with a traceback, unless it is stuck in compiled code.
    GRACE_SECONDS = 5
};

typedef struct {
    uint32_t size;
    uint16_t kind, slice;
    uint64_t model;
} request_head;

// Python dies when the last copy of the lifeline closes.
typedef struct {
    int socket, lifeline;
} connection;

struct worker {
    connection ours, childs;
    const char *problem; // Why there is no connection any more.
    bool has_new_stderr;
    byte_buffer queued;
    struct worker *next;
};

static worker *workers;

static void disconnect(connection *ends) {
    if (ends->socket >= 0)
        close(ends->socket);
    if (ends->lifeline >= 0)
        close(ends->lifeline);
    *ends = (connection){-1, -1};
}

static bool open_connection(connection *ours, connection *theirs) {
    int sockets[2] = {-1, -1}, pipe_ends[2] = {-1, -1};
    struct timeval limit = {guard_time_limit() + GRACE_SECONDS, 0};
    bool is_open = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                   pipe2(pipe_ends, O_CLOEXEC) == 0 &&
                   setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0;
    *ours = (connection){sockets[0], pipe_ends[1]};
    *theirs = (connection){sockets[1], pipe_ends[0]};
    return is_open;
}

static void give_up(worker *self, int error) {
    if (!self->problem)
        self->problem = error == EAGAIN ? "it hung in compiled code (LOCKSTEP_MODEL_TIMEOUT)"
                                        : "its Python process died, or could not start; anything "
                                          "that it printed is on standard error";
    disconnect(&self->ours);
}

// The descriptors go with the first byte, and Python keeps them for the request that needs them.
static void flush(worker *self, const int *descriptors, size_t count) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(connection))] = {0};
    struct iovec rest = {self->queued.bytes, self->queued.size};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    if (count) {
        message.msg_control = control;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
        struct cmsghdr *head = CMSG_FIRSTHDR(&message);
        head->cmsg_len = CMSG_LEN(count * sizeof(int));
        head->cmsg_level = SOL_SOCKET;
        head->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(head), descriptors, count * sizeof(int));
    }
    while (rest.iov_len && !self->problem) {
        ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(self->ours.socket, &message, MSG_NOSIGNAL));
        if (sent < 0)
            give_up(self, errno);
        else
            rest = (struct iovec){(char *)rest.iov_base + sent, rest.iov_len - (size_t)sent};
        message.msg_controllen = 0;
    }
    self->queued.size = 0;
}

static void *queue(worker *self, request_head head) {
    buffer_append(&self->queued, &head, sizeof head);
    return buffer_extend(&self->queued, head.size);
}

void *worker_post(worker *self, request_kind kind, uint64_t model, unsigned slice, size_t size) {
    // A child has had time to redirect it by now, and what the model prints should follow.
    if (self->has_new_stderr && fcntl(STDERR_FILENO, F_GETFD) >= 0) {
        queue(self, (request_head){.kind = REQUEST_STDERR});
        flush(self, &(int){STDERR_FILENO}, 1);
    }
    self->has_new_stderr = false;
    if (self->queued.size > MOST_QUEUED_BYTES)
        flush(self, NULL, 0);
    return queue(self, (request_head){(uint32_t)size, (uint16_t)kind, (uint16_t)slice, model});
}

const char *worker_await(worker *self, byte_buffer *answer) {
    flush(self, NULL, 0);
    uint64_t size = 0;
    for (answer->size = 0; !self->problem && answer->size < sizeof size + size;) {
        answer->bytes =
            reserve_array(answer->bytes, &answer->capacity, answer->size + RECEIVE_BYTES, 1);
        ssize_t got = TEMP_FAILURE_RETRY(recv(self->ours.socket, answer->bytes + answer->size,
                                              answer->capacity - answer->size, 0));
        if (got <= 0)
            give_up(self, got ? errno : EPIPE);
        else if ((answer->size += (size_t)got) >= sizeof size)
            memcpy(&size, answer->bytes, sizeof size);
    }
    answer->size = self->problem ? 0 : size;
    if (answer->size)
        memmove(answer->bytes, answer->bytes + sizeof size, size);
    return self->problem;
}

static void before_fork(void) {
    for (worker *each = workers; each; each = each->next) {
        connection theirs;
        if (open_connection(&each->childs, &theirs)) {
            queue(each, (request_head){.kind = REQUEST_FORK});
            flush(each, (int[]){theirs.socket, theirs.lifeline}, 2);
        }
        disconnect(&theirs);
    }
}

static void after_fork_in_parent(void) {
    for (worker *each = workers; each; each = each->next)
        disconnect(&each->childs);
}

static void after_fork_in_child(void) {
    for (worker *each = workers; each; each = each->next) {
        disconnect(&each->ours);
        each->ours = each->childs;
        each->has_new_stderr = true;
    }
}

static int spawn(char *const *arguments, connection theirs) {
    // Out of the way first, in case one has the number that the other is to get.
    connection high = {fcntl(theirs.socket, F_DUPFD_CLOEXEC, THEIR_LIFELINE + 1),
                       fcntl(theirs.lifeline, F_DUPFD_CLOEXEC, THEIR_LIFELINE + 1)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, high.socket, THEIR_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, high.lifeline, THEIR_LIFELINE);
    int error = posix_spawnp(NULL, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    disconnect(&high);
    return error;
}

worker *worker_start(const char *reference, failure *why) {
    static char program[] =
        "import sys\n"
        "if sys.version_info < (3, 9): sys.exit('Python 3.9 or later is needed')\n"
        "sys.path[:] = [sys.argv[1]] + [p for p in sys.path if p]\n"
        "from lockstep.worker import main\n"
        "main(*sys.argv[2:])";
    char *package = installation_path(INSTALLED_PYTHON, "", why),
         *chosen = getenv("LOCKSTEP_PYTHON");
    if (!package)
        return NULL;
    char *interpreter = chosen && *chosen ? chosen : "python3";
    char *limit = format_string("%u", guard_time_limit());
    char *arguments[] = {interpreter, "-uBc", program, package, (char *)reference, limit, NULL};
    connection ours, theirs;
    int error = open_connection(&ours, &theirs) ? spawn(arguments, theirs) : errno;
    disconnect(&theirs);
    free(package);
    free(limit);
    if (error) {
        disconnect(&ours);
        fail(why, "cannot run %s: %s; LOCKSTEP_PYTHON names another interpreter", interpreter,
             strerror(error));
        return NULL;
    }
    if (!workers)
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    worker *self = allocate_zeroed(1, sizeof *self);
    *self = (worker){.ours = ours, .next = workers};
    return workers = self;
}
