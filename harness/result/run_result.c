#include "harness/result/run_result.h"

#include <stdarg.h>
#include <stdlib.h>

#include "sim/support/alloc.h"

enum { RESULT_SCHEMA = 1 };

run_result *result_new(run_verdict verdict, const test_case *source) {
    run_result *result = allocate_zeroed(1, sizeof *result);
    result->schema = RESULT_SCHEMA;
    result->verdict = verdict;
    if (source) {
        result->isa = copy_string(source->isa->name);
        result->case_name = copy_string(source->name);
        result->config = config_to_json(source->isa, &source->config);
    }
    return result;
}

run_result *result_of_failure(const failure *why) {
    run_result *result = result_new(VERDICT_ERROR, NULL);
    result->message = copy_string(why->message);
    result->build_failed = why->exit_code == EXIT_NO_BUILD;
    return result;
}

void result_fault(run_result *result, unsigned slice, uint64_t index, uint32_t pc,
                  const char *rule) {
    result->fault = allocate_zeroed(1, sizeof *result->fault);
    *result->fault = (program_fault){slice, index, pc, copy_string(rule)};
}

void result_explain(run_result *result, const char *format, ...) {
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        out_of_memory();
    va_end(arguments);
    free(result->message);
    result->message = message;
}

void result_set_trace(run_result *result, const char *path) {
    free(result->trace);
    result->trace = path ? copy_string(path) : NULL;
}

void result_attach(run_result *result, const char *key, json_t *value) {
    if (!result->others)
        result->others = json_object();
    json_object_set_new(result->others, key, value);
}

run_result *result_copy(const run_result *result) {
    failure why;
    return result_from_reply(result_to_json(result), &why);
}

void result_free(run_result *result) {
    if (result)
        record_clear(&result_layout, result);
    free(result);
}

int result_status(const run_result *result) {
    if (result->verdict == VERDICT_PASS || result->verdict == VERDICT_SUBMITTED)
        return EXIT_PASS;
    if (result->verdict == VERDICT_DIVERGED)
        return EXIT_DIVERGED;
    return result->build_failed ? EXIT_NO_BUILD : EXIT_BAD_INPUT;
}
