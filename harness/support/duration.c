#include "harness/support/duration.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

enum { LONGEST_SECONDS = 366 * 86400 };

typedef struct {
    const char *name;
    double scale;
} unit;

// Takes a decimal number and its unit off the front of `*text`. Returns 0 if there is none.
static double take_term(const char **text, const unit *units, size_t unit_count) {
    char *end;
    double number = strtod(*text, &end);
    if (end == *text || end != *text + strspn(*text, "0123456789."))
        return 0;
    const char *name = end + strspn(end, " ");
    size_t length = 0;
    while (isalpha((unsigned char)name[length]))
        length++;
    for (size_t i = 0; i < unit_count; i++)
        if (strlen(units[i].name) == length && strncasecmp(units[i].name, name, length) == 0) {
            *text = name + length + strspn(name + length, " ");
            return number * units[i].scale;
        }
    return 0;
}

bool parse_duration(const char *text, uint64_t *seconds) {
    static const unit units[] = {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    if (parse_number(text, seconds))
        return *seconds > 0 && *seconds <= LONGEST_SECONDS;
    double total = 0;
    do {
        double term = take_term(&text, units, COUNT_OF(units));
        total += term;
        if (term <= 0 || total > LONGEST_SECONDS)
            return false;
    } while (*text);
    *seconds = (uint64_t)ceil(total);
    return true;
}

bool parse_size(const char *text, uint64_t *bytes) {
    static const unit units[] = {{"M", 0x1p20}, {"MB", 0x1p20}, {"MiB", 0x1p20},
                                 {"G", 0x1p30}, {"GB", 0x1p30}, {"GiB", 0x1p30}};
    double size = take_term(&text, units, COUNT_OF(units));
    if (*text || size < 1 || size > 0x1p50)
        return false;
    *bytes = (uint64_t)size;
    return true;
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
