// For commands that we print for a user to paste.
#ifndef HARNESS_SUPPORT_SHELL_WORD_H
#define HARNESS_SUPPORT_SHELL_WORD_H

// `text` as one word of a POSIX shell, quoted only if need be. The caller frees it.
char *shell_word(const char *text);
// The same for a path, which must not be taken for an option.
char *shell_path(const char *path);
// This command as the user typed it, or "lockstep" in another program.
char *shell_own_name(void);

#endif
