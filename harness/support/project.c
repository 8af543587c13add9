#include "harness/support/project.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

bool project_is_checkout(const char *project) {
    char *mark = path_join(project, ".git");
    bool is_marked = access(mark, F_OK) == 0;
    free(mark);
    return is_marked;
}

// Of nested checkouts, as with submodules, the innermost.
static char *checkout_holding(const char *path) {
    char *directory = realpath(path, NULL);
    for (char *slash; directory && (slash = strrchr(directory, '/')); *slash = 0)
        if (project_is_checkout(directory))
            return directory;
    free(directory);
    return NULL;
}

static const char *below(const char *path, const char *directory) {
    const char *rest = starts_with(path, directory) ? path + strlen(directory) : NULL;
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

char *project_of(const char *path) {
    char *project = path ? checkout_holding(path) : NULL;
    project = project ? project : checkout_holding(".");
    project = project ? project : realpath(".", NULL);
    return project ? project : copy_string(".");
}

char *project_move_path(const char *path, const char *from, const char *to) {
    char *real = realpath(path, NULL);
    const char *rest = real ? below(real, from) : NULL;
    rest = rest ? rest : below(path, from);
    char *moved = rest ? format_string("%s%s", to, rest) : NULL;
    free(real);
    return moved;
}
