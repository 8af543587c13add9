#include "harness/verilator/passive_flags.h"

#include <stdlib.h>

#include "harness/design/binding.h"
#include "harness/design/source_order.h"
#include "harness/support/installation.h"
#include "harness/support/paths.h"
#include "sim/support/alloc.h"

static bool add_probes(const string_list *probes, string_list *flags, failure *why) {
    source_order order = {0};
    bool read = sources_arrange(&order, &(source_list){0}, probes, "", ARRANGE_NEEDED, why);
    for (size_t i = 0; i < order.search_directories.count; i++)
        strings_take(flags, format_string("-I%s", order.search_directories.items[i]));
    for (size_t i = 0; i < order.count; i++)
        if (!order.files[i]->is_included)
            strings_add(flags, order.files[i]->path);
    source_order_free(&order);
    return read;
}

static bool add_library(string_list *flags, failure *why) {
    char *library = installation_path(INSTALLED_LIBRARIES, "liblockstep.so", why);
    if (!library)
        return false;
    char *directory = path_directory(library);
    // conda-forge's Verilator brings a linker that cannot see the system's Jansson and zlib.
    strings_add_words(flags, "-LDFLAGS -Wl,--allow-shlib-undefined");
    strings_take(flags, library);
    strings_add(flags, "-LDFLAGS");
    strings_take(flags, format_string("-Wl,-rpath,%s", directory));
    free(directory);
    return path_is_file(library) || fail(why, "%s is missing; run `make` again", library);
}

bool passive_flags(const design_options *options, string_list *flags, failure *why) {
    design_binding *binding = binding_load(options, why);
    string_list probes = {0};
    // The probes have no delays and so no `timescale, which Verilator minds if the design has one.
    strings_add(flags, "-Wno-TIMESCALEMOD");
    for (size_t i = 0; binding && i < binding->defines.count; i++)
        strings_take(flags, format_string("-D%s", binding->defines.items[i]));
    if (binding && binding->reference)
        strings_take(flags, format_string("-DLOCKSTEP_REFERENCE=%s", binding->reference));
    bool listed = binding && binding_add_probes(binding, options->ports_only, &probes, why) &&
                  add_probes(&probes, flags, why) && add_library(flags, why);
    strings_free(&probes);
    binding_free(binding);
    return listed;
}
