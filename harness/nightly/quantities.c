#include "harness/nightly/quantities.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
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

static bool parse_number_before(const char *text, const char *end, uint64_t *value) {
    char *front = format_string("%.*s", (int)(end - text), text);
    bool parsed = parse_number(front, value);
    free(front);
    return parsed;
}

bool parse_seeds(const char *text, seed_range *seeds) {
    *seeds = (seed_range){.count = 1};
    const char *dots = strstr(text, "..");
    if (!dots)
        return parse_number(text, &seeds->first);
    uint64_t last = INT64_MAX;
    seeds->is_open = !dots[2];
    if (!parse_number_before(text, dots, &seeds->first) ||
        !(seeds->is_open || parse_number(dots + 2, &last)) || last < seeds->first)
        return false;
    // No night gets further, and sums of counts stay far from overflow.
    seeds->count = smaller(last - seeds->first + 1, UINT64_C(1) << 48);
    return true;
}

bool parse_shard(const char *text, shard *part) {
    const char *slash = strchr(text, '/');
    uint64_t number, count;
    if (!slash || !parse_number_before(text, slash, &number) || !parse_number(slash + 1, &count) ||
        count == 0 || count > MOST_SHARDS || number > count)
        return false;
    *part = (shard){(unsigned)(number ? number : count), (unsigned)count};
    return true;
}

short_text duration_text(double seconds) {
    short_text out;
    uint64_t whole = (uint64_t)seconds;
    if (whole < 60)
        snprintf(out.text, sizeof out.text, "%.*f s", whole < 10, seconds);
    else if (whole < 3600)
        snprintf(out.text, sizeof out.text, "%" PRIu64 " min %02" PRIu64 " s", whole / 60,
                 whole % 60);
    else
        snprintf(out.text, sizeof out.text, "%" PRIu64 " h %02" PRIu64 " min", whole / 3600,
                 whole / 60 % 60);
    return out;
}

short_text count_text(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    short_text out = {{0}};
    char *next = out.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return out;
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
