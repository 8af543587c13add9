#include "harness/cli/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/result/report.h"
#include "harness/result/result.h"

enum { GIT_BISECT_ABORT = 128 };

static bool wants_json;
static int usage_exit_code = EXIT_BAD_INPUT;

void output_choose_form(int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        wants_json |= strcmp(argv[i], "--json") == 0;
        if (strcmp(argv[i], "--git-bisect") == 0)
            usage_exit_code = GIT_BISECT_ABORT;
    }
}

bool cli_wants_json(void) {
    return wants_json;
}

void cli_print_json(const json_t *object) {
    json_dumpf(object, stdout, 0);
    putchar('\n');
}

int cli_finish_with(json_t *result, void (*print_more)(const json_t *result, FILE *out)) {
    if (wants_json)
        cli_print_json(result);
    if (result_is(result, "error")) {
        report_print(result, stderr);
    } else if (!wants_json) {
        report_print(result, stdout);
        if (print_more)
            print_more(result, stdout);
    }
    int exit_code = result_exit_code(result);
    json_decref(result);
    return exit_code;
}

int cli_finish(json_t *result) {
    return cli_finish_with(result, NULL);
}

int cli_fail(const failure *why) {
    return cli_finish(result_from_failure(why));
}

void cli_usage_error(const char *format, ...) {
    failure why = {.exit_code = EXIT_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.message, sizeof why.message, format, arguments);
    va_end(arguments);
    cli_fail(&why);
    exit(usage_exit_code);
}
