// Where a night came from, for the top of its page.
#ifndef HARNESS_NIGHTLY_PROVENANCE_H
#define HARNESS_NIGHTLY_PROVENANCE_H

char *own_command_line(void); // Quoted for a shell.
// As `git describe` names the work tree that holds a file or directory; NULL if there is none.
char *git_revision(const char *path);

#endif
