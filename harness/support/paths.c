#include "harness/support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/support/alloc.h"

char *path_join(const char *directory, const char *path) {
    return path[0] == '/' ? copy_string(path) : format_string("%s/%s", directory, path);
}

char *path_absolute(const char *path) {
    char *here = getcwd(NULL, 0);
    while (starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    char *absolute = path_join(here ? here : ".", path);
    for (char *dot; (dot = strstr(absolute, "/./"));)
        memmove(dot, dot + 2, strlen(dot + 1));
    free(here);
    return absolute;
}

char *path_directory(const char *path) {
    char *scratch = copy_string(path);
    char *directory = copy_string(dirname(scratch));
    free(scratch);
    return directory;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_ends_with(const char *path, const char *tail) {
    size_t lead = strlen(path) - strlen(tail);
    return ends_with(path, tail) && (lead == 0 || path[lead - 1] == '/');
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool paths_in(const char *directory, string_list *paths, failure *why) {
    struct dirent **entries;
    int count = scandir(directory, &entries, NULL, alphasort);
    if (count < 0)
        return fail(why, "%s: %s", directory, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            strings_take(paths, path_join(directory, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool is_program(const char *path) {
    return path_is_file(path) && access(path, X_OK) == 0;
}

char *path_find_program(const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? path_absolute(name) : NULL;
    const char *search = getenv("PATH");
    char *directories = copy_string(search ? search : "/usr/bin:/bin"), *rest = directories;
    char *found = NULL;
    for (char *directory; !found && (directory = strsep(&rest, ":"));) {
        char *candidate = path_join(*directory ? directory : ".", name);
        found = is_program(candidate) ? path_absolute(candidate) : NULL;
        free(candidate);
    }
    free(directories);
    return found;
}
