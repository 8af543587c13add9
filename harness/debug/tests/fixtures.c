#include "harness/debug/tests/fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "harness/gen/gen.h"
#include "sim/support/alloc.h"

static isa_config config_with(const isa *set, const char *setting) {
    isa_config config = gen_default_config(set);
    failure why;
    assert_true(config_apply_overrides(
        set, &config, (config_overrides){.items = &setting, .count = !!setting}, &why));
    assert_true(isa_resolve_config(&config, &why));
    return config;
}

test_case *assembled_case(const isa *set, const char *setting, const char *program) {
    isa_config config = config_with(set, setting);
    test_case *made = case_create(set, &config, "test");
    char *text = copy_string(program), *rest;
    for (char *line = strtok_r(text, ";", &rest); line; line = strtok_r(NULL, ";", &rest)) {
        uint32_t words[ISA_MAX_WORDS] = {0};
        failure why;
        if (!isa_assemble(set, line + strspn(line, " "), words, &why))
            fail_msg("%s: %s\n", line, why.message);
        case_append_words(made, 0, words, set->instruction_words);
    }
    free(text);
    return made;
}

test_case *generated_case(const isa *set, const char *setting, uint64_t seed, uint64_t length) {
    isa_config config = config_with(set, setting);
    failure why;
    test_case *made = gen_case(set, &config, &(gen_options){.seed = seed, .length = length}, &why);
    assert_non_null(made);
    return made;
}
