// What a build read, as Verilator and the compiler said afterwards. It is kept under the recipe's
// key, and holds for as long as those files are unchanged and no new file would be found first.
#ifndef HARNESS_VERILATOR_MANIFEST_H
#define HARNESS_VERILATOR_MANIFEST_H

#include "harness/verilator/recipe.h"

typedef struct {
    string_list looked_up; // The Verilog files that Verilator found for itself.
    string_list compiled;  // The user's C files, headers and libraries.
    bool calls_c;          // The design needs the user's C code.
    bool is_compiled;      // If not, `compiled` is yet to be known.
    // From the files as they are now.
    digest state, identity, rtl_hash, build;
} manifest;

// Reads the files, and computes the digests.
bool manifest_digest(manifest *inputs, const recipe *plan, failure *why);
// A file that the manifest depends on and that was written since `start`, or NULL. The caller frees
// it.
char *manifest_written_since(const manifest *inputs, const recipe *plan, struct timespec start);

bool manifest_store(const manifest *inputs, const recipe *plan, failure *why);
// False, with `inputs` zero, unless there is one and it still holds.
bool manifest_find(manifest *inputs, const recipe *plan);
void manifest_free(manifest *inputs);

#endif
