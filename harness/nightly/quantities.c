#include "harness/nightly/quantities.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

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
    seeds->count = smaller(last - seeds->first + 1, OPEN_SEEDS);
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

short_text counted(uint64_t count, const char *noun) {
    short_text out = count_text(count);
    size_t length = strlen(out.text);
    snprintf(out.text + length, sizeof out.text - length, " %s%s", noun, count == 1 ? "" : "s");
    return out;
}

short_text percent_text(uint64_t part, uint64_t whole) {
    short_text out;
    double tenths = whole ? floor(1000 * (double)part / (double)whole) : 0;
    snprintf(out.text, sizeof out.text, "%.*f%%", part != whole, tenths / 10);
    return out;
}
