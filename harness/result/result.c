#include "harness/result/result.h"

#include <string.h>

#include "harness/support/json_fields.h"

json_t *result_create(const char *verdict) {
    return json_pack("{s:i, s:s, s:i, s:i, s:{}, s:n, s:n, s:n, s:n}", "schema", 1, "verdict",
                     verdict, "retired", 0, "cycles", 0, "compared", "trace", "fault", "divergence",
                     "message");
}

json_t *result_for_case(const char *verdict, const test_case *source) {
    json_t *result = result_create(verdict);
    set_text(result, "isa", source->isa->name);
    set_text(result, "case", source->name);
    json_object_set_new(result, "config", config_to_json(source->isa, &source->config));
    return result;
}

json_t *result_from_failure(const failure *why) {
    json_t *result = result_create("error");
    set_text(result, "message", why->message);
    if (why->exit_code == EXIT_NO_BUILD)
        json_object_set_new(result, "build_failed", json_true());
    return result;
}

void result_set_fault(json_t *result, const char *verdict, unsigned slice, uint64_t index,
                      uint32_t pc, const char *rule) {
    json_t *fault = json_object();
    set_number(fault, "slice", slice);
    set_number(fault, "index", index);
    set_number(fault, "pc", pc);
    set_text(fault, "rule", rule);
    json_object_set_new(result, "fault", fault);
    set_text(result, "verdict", verdict);
}

bool result_is(const json_t *result, const char *verdict) {
    return strcmp(get_text(result, "verdict"), verdict) == 0;
}

const char *result_signature(const json_t *result) {
    return json_string_value(json_object_get(json_object_get(result, "divergence"), "signature"));
}

int result_exit_code(const json_t *result) {
    if (result_is(result, "pass"))
        return EXIT_PASS;
    if (result_is(result, "diverged"))
        return EXIT_DIVERGED;
    return json_is_true(json_object_get(result, "build_failed")) ? EXIT_NO_BUILD : EXIT_BAD_INPUT;
}
