#include "harness/support/shell_word.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

char *shell_word(const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*text && !text[strspn(text, plain)])
        return copy_string(text);
    byte_buffer word = {0};
    buffer_append(&word, "'", 1);
    for (; *text; text++)
        buffer_append(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    buffer_append(&word, "'", 2);
    return (char *)word.bytes;
}

char *shell_path(const char *path) {
    char *safe = format_string("%s%s", *path == '-' ? "./" : "", path);
    char *word = shell_word(safe);
    free(safe);
    return word;
}

char *shell_own_name(void) {
    return shell_word(strcmp(program_invocation_short_name, "lockstep") == 0
                          ? program_invocation_name
                          : "lockstep");
}
