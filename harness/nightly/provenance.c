#include "harness/nightly/provenance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/paths.h"
#include "harness/support/shell_word.h"
#include "harness/support/tool_process.h"
#include "sim/support/alloc.h"

char *own_command_line(void) {
    byte_buffer line = {0};
    buffer_print(&line, "lockstep");
    FILE *file = fopen("/proc/self/cmdline", "re");
    char *argument = NULL;
    for (size_t capacity = 0, i = 0; file && getdelim(&argument, &capacity, 0, file) > 0; i++) {
        char *word = shell_word(argument);
        if (i)
            buffer_print(&line, " %s", word);
        free(word);
    }
    free(argument);
    if (file)
        fclose(file);
    buffer_append(&line, "", 1);
    return (char *)line.bytes;
}

char *git_revision(const char *path) {
    string_list command = {0};
    strings_add_words(&command, "git --no-optional-locks -C");
    strings_take(&command, path_is_directory(path) ? copy_string(path) : path_directory(path));
    strings_add_words(&command, "describe --always --dirty --abbrev=12");
    tool_process git;
    char *output = NULL;
    bool described = tool_start(&git, &command, &(failure){0}) && tool_finish(&git, &output);
    char *revision = described ? format_string("%.*s", (int)strcspn(output, "\n"), output) : NULL;
    free(output);
    strings_free(&command);
    return revision;
}
