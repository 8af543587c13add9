#include "harness/nightly/report/markup.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

static const char replacement[] = "\xef\xbf\xbd";

// The length of a UTF-8 character that a terminal obeys (C1) or XML forbids (U+FFFE, U+FFFF).
static size_t forbidden_length(const unsigned char *at) {
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return 2;
    return at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe ? 3 : at[0] == 0x7f;
}

static void print_escaped(FILE *out, const char *text, bool is_markup) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        size_t forbidden = forbidden_length(at);
        if (forbidden) {
            fputs(replacement, out);
            at += forbidden - 1;
        } else if (is_markup && strchr("<>&\"'\n\t", *at)) {
            fprintf(out, "&#%u;", *at);
        } else if (*at < ' ') {
            fprintf(out, "\xe2\x90%c", 0x80 + *at); // Its symbol, from U+2400 up.
        } else {
            fputc(*at, out);
        }
    }
}

static void print_filled(FILE *out, const char *format, va_list arguments, bool is_markup) {
    for (const char *blank; (blank = strstr(format, "%s")); format = blank + 2) {
        fwrite(format, 1, (size_t)(blank - format), out);
        const char *text = va_arg(arguments, const char *);
        print_escaped(out, text ? text : "", is_markup);
    }
    fputs(format, out);
}

void print_markup(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_filled(out, format, arguments, true);
    va_end(arguments);
}

void print_plain(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_filled(out, format, arguments, false);
    va_end(arguments);
}
