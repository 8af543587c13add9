#include "harness/cli/night_output.h"

#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/nightly/report/markup.h"
#include "harness/support/json_fields.h"

int cli_finish_night(night_summary *summary, const char *directory, json_t *more) {
    if (cli_wants_json()) {
        json_t *whole = summary_to_json(summary);
        json_object_update(whole, more);
        cli_print_json(whole);
        json_decref(whole);
    } else {
        text_print(summary, stdout);
        if (directory)
            print_plain(stdout, "  page       %s/report.html\n", directory);
    }
    int exit_code = summary_exit_code(summary);
    summary_destroy(summary);
    json_decref(more);
    return exit_code;
}

double cli_percentage(const char *option, const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || end[*end == '%'] || !(value >= 0 && value <= 100))
        cli_usage_error("%s: '%s' is not a percentage from 0 to 100", option, text);
    return value;
}

unsigned cli_count(const char *option, const char *text, unsigned most) {
    uint64_t count = cli_number(option, text);
    if (count < 1 || count > most)
        cli_usage_error("%s must be from 1 to %u", option, most);
    return (unsigned)count;
}

void cli_append_flag(json_t *flags, const char *key, const char *text) {
    if (!has_field(flags, key))
        json_object_set_new(flags, key, json_array());
    json_array_append_new(json_object_get(flags, key), text_to_json(text));
}
