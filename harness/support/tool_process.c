#include "harness/support/tool_process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

bool no_build(failure *why) {
    why->exit_code = EXIT_NO_BUILD;
    return false;
}

bool tool_start(tool_process *tool, const string_list *command, failure *why) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(why, "%s: %s", command->items[0], strerror(errno)) || no_build(why);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int error =
        posix_spawnp(&tool->pid, command->items[0], &actions, NULL, command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    tool->output = ends[0];
    if (!error)
        return true;
    close(ends[0]);
    return fail(why, "%s: %s", command->items[0], strerror(error)) || no_build(why);
}

bool tool_finish(tool_process *tool, char **output) {
    byte_buffer text = {0};
    char chunk[4096];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(tool->output, chunk, sizeof chunk))) > 0;)
        buffer_append(&text, chunk, (size_t)size);
    buffer_append(&text, "", 1);
    *output = (char *)text.bytes;
    close(tool->output);
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(tool->pid, &status, 0));
    return status == 0;
}

bool tool_run(const string_list *command, char **output, failure *why) {
    tool_process tool = {0};
    if (!tool_start(&tool, command, why))
        return false;
    char *printed;
    bool succeeded = tool_finish(&tool, &printed);
    if (!succeeded)
        fputs(printed, stderr);
    if (output)
        *output = printed;
    else
        free(printed);
    return succeeded || fail(why, "%s failed", path_name(command->items[0])) || no_build(why);
}
