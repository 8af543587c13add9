#include "harness/verilator/always_blocks.h"

#include <stdlib.h>

#include "harness/design/sv_tokens.h"
#include "harness/support/files.h"
#include "harness/support/paths.h"

static void add_row(byte_buffer *out, const char *path, unsigned first, unsigned last) {
    buffer_print(out, "{\"");
    for (const char *letter = path_name(path); *letter; letter++)
        buffer_print(out, "\\%03o", (unsigned char)*letter);
    buffer_print(out, "\", %u, %u},\n", first, last);
}

static void add_blocks(byte_buffer *out, const char *path, const char *text) {
    unsigned line = 1, first = 0, last = 0; // `first` is 0 outside an always block.
    bool may_stop = false;
    for (sv_token token = sv_first_token(text);; token = sv_next_token(token)) {
        for (; text < token.text; text++)
            line += *text == '\n';
        bool opens = sv_token_among(token, "always always_comb always_latch always_ff");
        if (opens || token.kind == SV_END ||
            sv_token_among(token, "initial function task module")) {
            if (first && may_stop)
                add_row(out, path, first, last);
            first = opens ? line : 0;
            may_stop = false;
        }
        if (token.kind == SV_END)
            return;
        may_stop |= token.kind == SV_DIRECTIVE || sv_token_among(token, "$error $fatal $stop");
        last = line;
    }
}

bool always_blocks_write(const string_list *files, const char *directory, failure *why) {
    byte_buffer out = {0};
    buffer_print(&out, "{\"\", 0, 0},\n");
    for (size_t i = 0; i < files->count; i++) {
        byte_buffer text = {0};
        if (file_read(files->items[i], SIZE_MAX, &text, &(failure){0}))
            add_blocks(&out, files->items[i], (const char *)text.bytes);
        buffer_free(&text);
    }
    char *path = path_join(directory, "Vdut_always.h");
    bool written = file_replace_with_buffer(path, &out, why);
    free(path);
    return written;
}
