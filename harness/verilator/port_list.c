#include "harness/verilator/port_list.h"

#include <regex.h>
#include <stdlib.h>

#include "harness/support/files.h"
#include "harness/support/paths.h"

// A port is declared as `VL_IN8(&clk,0,0);` or `sc_in<bool> &clk;`, with brackets if it is an
// array.
static void add_macro(byte_buffer *out, const char *header, const char *macro, const char *types) {
    char *pattern = format_string("^ *(%s)[^&]*&([A-Za-z0-9_]+)", types);
    regex_t declaration;
    regcomp(&declaration, pattern, REG_EXTENDED | REG_NEWLINE);
    buffer_print(out, "#define %s(X)", macro);
    regmatch_t found[3];
    for (; regexec(&declaration, header, 3, found, REG_NOTBOL) == 0; header += found[0].rm_eo)
        buffer_print(out, " X(%.*s)", (int)(found[2].rm_eo - found[2].rm_so),
                     header + found[2].rm_so);
    buffer_print(out, "\n");
    regfree(&declaration);
    free(pattern);
}

// Only a plain model gives them, as `VL_IN8(&name,high,low`. Arrays are left out.
static void add_input_ranges(byte_buffer *out, const char *header) {
    regex_t declaration;
    regcomp(&declaration, "^ *VL_IN[0-9W]*[(]&([A-Za-z0-9_]+,[0-9]+,[0-9]+)",
            REG_EXTENDED | REG_NEWLINE);
    buffer_print(out, "#define LOCKSTEP_INPUT_RANGES(X)");
    regmatch_t found[2];
    for (; regexec(&declaration, header, 2, found, REG_NOTBOL) == 0; header += found[0].rm_eo)
        buffer_print(out, " X(%.*s)", (int)(found[1].rm_eo - found[1].rm_so),
                     header + found[1].rm_so);
    buffer_print(out, "\n");
    regfree(&declaration);
}

bool port_list_write(const char *directory, failure *why) {
    char *model = path_join(directory, "Vdut.h"), *list = path_join(directory, "Vdut_ports.h");
    byte_buffer header = {0}, out = {0};
    bool written = file_read(model, SIZE_MAX, &header, why);
    if (written) {
        add_macro(&out, (char *)header.bytes, "LOCKSTEP_INPUTS",
                  "VL_IN[0-9W]*[(]|sc_in<|sc_core::sc_in<");
        add_macro(&out, (char *)header.bytes, "LOCKSTEP_OUTPUTS",
                  "VL_OUT|VL_INOUT|sc_out<|sc_inout<|sc_core::sc_out<|sc_core::sc_inout<");
        add_input_ranges(&out, (char *)header.bytes);
        written = file_replace_with_buffer(list, &out, why);
    }
    buffer_free(&header);
    free(list);
    free(model);
    return written;
}
