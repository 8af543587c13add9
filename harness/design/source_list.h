// What a user names as the RTL: files, directories and file lists, with the lists' options.
// docs/reference/sources.md says how each is read.
#ifndef HARNESS_DESIGN_SOURCE_LIST_H
#define HARNESS_DESIGN_SOURCE_LIST_H

#include "harness/design/binding.h"

enum { SOURCE_SIZE_LIMIT = 256 << 20 };

// Paths are absolute, and every list is in the order given.
typedef struct {
    string_list paths;              // Verilog files and bare directories.
    string_list libraries;          // -v
    string_list search_directories; // -y, -I and +incdir+, which are all one to Verilator.
    string_list module_directories; // -y alone.
    string_list extensions;         // What Verilator adds to a name that it looks for, "" first.
    string_list flags;              // Verilator's other options that bear on the design.
    string_list quoted_flags;       // The same, with the quotes of +define+A="b" kept.
    string_list c_files, c_flags, link_flags;
    string_list last_resort; // Ends of the paths of directories that lose to any other.
    string_list notes;       // For the user.
} source_list;

// Verilator takes a list's paths from the working directory, and most other tools from the list.
// `listed` is Verilator's reading if that finds every file, and else the other. `relaxed` has the
// same files, and prefers directories beside their list. Free both even after a failure.
bool source_list_read(source_list *listed, source_list *relaxed, const design_options *options,
                      const design_binding *binding, failure *why);
void source_list_free(source_list *list);

bool path_has_extension(const char *path, const char *extensions); // As in ".v .sv"; any case.

#endif
