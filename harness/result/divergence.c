#include "harness/result/divergence.h"

#include "harness/result/value_text.h"
#include "harness/support/json_fields.h"
#include "sim/support/alloc.h"

enum { SIGNATURE_VERSION = 1 };

static const char *const field_names[] = {
    "slice",         "index",    "pc",        "op",       "kind",      "space",
    "location",      "expected", "actual",    "cycle",    "signature", "text",
    "iterations",    "unit",     "detail",    "space_id", "address",   "expected_number",
    "actual_number", "ulps",     "differing", "written",  "tile",      "elements",
    "culprit",       "timeline"};

json_t *describe_instruction(const isa *set, uint64_t index, uint32_t pc, const uint32_t *words) {
    char text[ISA_TEXT_BYTES];
    isa_disassemble(set, words, text);
    json_t *object = json_object();
    set_number(object, "index", index);
    set_number(object, "pc", pc);
    set_text(object, "op", isa_mnemonic(set, words));
    set_text(object, "text", text);
    return object;
}

json_t *divergence_create(const char *kind, unsigned slice) {
    json_t *divergence = json_object();
    for (size_t i = 0; i < COUNT_OF(field_names); i++)
        json_object_set_new(divergence, field_names[i], json_null());
    set_number(divergence, "slice", slice);
    set_text(divergence, "kind", kind);
    return divergence;
}

void divergence_set_instruction(json_t *divergence, const isa *set, uint64_t index,
                                const instruction *blamed) {
    json_object_update_new(divergence, describe_instruction(set, index, blamed->pc, blamed->words));
    json_t *iterations = json_array();
    for (unsigned depth = 0; depth < blamed->loop_depth; depth++)
        json_array_append_new(iterations, json_integer(blamed->iterations[depth]));
    json_object_set_new(divergence, "iterations", iterations);
}

void divergence_set_location(json_t *divergence, const test_case *source, unsigned space,
                             uint64_t address) {
    set_text(divergence, "space", source->isa->spaces[space].name);
    json_object_set_new(divergence, "location", isa_locate(&source->config, space, address));
    set_number(divergence, "space_id", space);
    set_number(divergence, "address", address);
}

void divergence_set_values(json_t *divergence, const isa_space *space, const uint64_t *expected,
                           const uint64_t *actual) {
    if (expected) {
        json_object_set_new(divergence, "expected", value_as_hex(space, *expected));
        json_object_set_new(divergence, "expected_number", value_as_number(space, *expected));
    }
    if (actual) {
        json_object_set_new(divergence, "actual", value_as_hex(space, *actual));
        json_object_set_new(divergence, "actual_number", value_as_number(space, *actual));
    }
    if (expected && actual)
        json_object_set_new(divergence, "ulps", value_ulps(space, *expected, *actual));
}

void divergence_sign(json_t *divergence, const isa *set, const uint32_t *words) {
    char operation[ISA_TEXT_BYTES] = "-";
    if (words)
        isa_variant(set, words, operation);
    const char *space = has_field(divergence, "space") ? get_text(divergence, "space") : "-";
    json_object_set_new(divergence, "signature",
                        json_sprintf("%d:%s:%s:%s", SIGNATURE_VERSION, get_text(divergence, "kind"),
                                     space, operation));
}
