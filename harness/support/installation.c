#include "harness/support/installation.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

// Each part's directory below the root, in the order of installed_part.
typedef const char *const layout[4];
static layout installed = {"share/lockstep/rtl_bind", "include", "lib", "share/lockstep/python"};
static layout source_tree = {"rtl_bind", "harness/include", "build", "harness/isa/python"};

static char *path_below(const char *root, layout parts, installed_part part, const char *name) {
    char *landmark = format_string("%s/%s/dpi/lockstep_pkg.sv", root, parts[INSTALLED_RTL_BIND]);
    bool is_root = path_is_file(landmark);
    free(landmark);
    return is_root ? format_string("%s/%s/%s", root, parts[part], name) : NULL;
}

char *installation_path(installed_part part, const char *name, failure *why) {
    Dl_info code;
    bool is_library =
        dladdr(installed, &code) && strstr(path_name(code.dli_fname), "liblockstep.so");
    char *root = realpath(is_library ? code.dli_fname : "/proc/self/exe", NULL), *path = NULL;
    for (char *slash; root && !path && (slash = strrchr(root, '/'));) {
        *slash = 0;
        path = path_below(root, installed, part, name);
        if (!path)
            path = path_below(root, source_tree, part, name);
    }
    free(root);
    if (!path)
        fail(why, "the probes and bundled designs are missing: no directory above the command "
                  "holds share/lockstep or rtl_bind; run `make install` again");
    return path;
}
