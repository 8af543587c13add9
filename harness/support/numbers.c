#include "harness/support/numbers.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

bool parse_number(const char *text, uint64_t *value) {
    char *end;
    *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*text) && !*end && *value <= INT64_MAX;
}
