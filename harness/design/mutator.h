// All that building and running know of mutants. The program installs the one implementation.
#ifndef HARNESS_DESIGN_MUTATOR_H
#define HARNESS_DESIGN_MUTATOR_H

#include "harness/design/binding.h"

// Files and their texts, in two lists of the same length.
typedef struct {
    string_list paths, texts;
} source_texts;

// How the build of a mutant differs from the clean one. Mutants with equal copies and arguments
// share a build.
typedef struct {
    source_texts copies;  // Verilator reads each text in place of the file at that path.
    string_list packages; // Files that are built before the RTL.
    string_list flags;    // For Verilator.
    string_list plusargs; // For every run.
} source_edits;

typedef struct {
    // `rtl` is every file of the user's that Verilator reads for the clean design, includes too.
    bool (*edit)(const design_options *options, const design_binding *binding,
                 const source_texts *rtl, source_edits *edits, failure *why);
    // Sets the keys without which the chosen mutant cannot show.
    bool (*configure)(const design_options *options, isa_config *config, failure *why);
    bool (*exists)(const char *dut, const char *mutant);
} mutator;

extern const mutator *design_mutator;

void source_texts_free(source_texts *files);
void source_edits_free(source_edits *edits);

#endif
