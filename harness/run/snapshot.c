#include "harness/run/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void wait_for_question(int socket, void *question, size_t size) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (TEMP_FAILURE_RETRY(recv(socket, question, size, MSG_WAITALL)) != (ssize_t)size)
        _exit(0);
    // The original has printed all of this already.
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

bool snapshot_take(snapshot *taken, void *question, size_t size) {
    int ends[2];
    *taken = (snapshot){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    pid_t process = fork();
    close(ends[process != 0]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    *taken = (snapshot){process, ends[process == 0]};
    if (process == 0)
        wait_for_question(taken->socket, question, size);
    return process == 0;
}

void snapshot_answer(const snapshot *self, const json_t *answer) {
    char *text = answer ? json_dumps(answer, JSON_COMPACT) : NULL;
    _exit(text && dprintf(self->socket, "%s", text) < 0);
}

json_t *snapshot_ask(snapshot *taken, const void *question, size_t size) {
    json_t *answer = NULL;
    if (taken->process && send(taken->socket, question, size, MSG_NOSIGNAL) == (ssize_t)size)
        answer = json_loadfd(taken->socket, JSON_DISABLE_EOF_CHECK, NULL);
    snapshot_discard(taken);
    return answer;
}

void snapshot_discard(snapshot *taken) {
    if (!taken->process)
        return;
    kill(taken->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(taken->process, NULL, 0));
    close(taken->socket);
    *taken = (snapshot){0};
}
