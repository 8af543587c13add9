#include "harness/cli/output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/result/report.h"

enum { GIT_BISECT_ABORT = 128 };

static struct {
    FILE *stream;
    char *text;
    size_t size;
} remarks;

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

FILE *cli_remarks(void) {
    if (!remarks.stream && !(remarks.stream = open_memstream(&remarks.text, &remarks.size)))
        out_of_memory();
    return remarks.stream;
}

int cli_finish(run_result *result) {
    if (wants_json) {
        json_t *object = result_to_json(result);
        cli_print_json(object);
        json_decref(object);
    }
    if (result->verdict == VERDICT_ERROR) {
        report_print(result, stderr);
    } else if (!wants_json) {
        report_print(result, stdout);
        if (remarks.stream && fflush(remarks.stream) == 0)
            fputs(remarks.text, stdout);
    }
    int exit_code = result_status(result);
    result_free(result);
    return exit_code;
}

int cli_fail(const failure *why) {
    return cli_finish(result_of_failure(why));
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
