#include "harness/cli/night_output.h"

#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/nightly/report/markup.h"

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
