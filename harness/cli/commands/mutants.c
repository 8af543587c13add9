#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/design/binding.h"
#include "harness/mutation/source_mutator.h"
#include "harness/support/json_fields.h"

enum { KEY_DUT = 256, KEY_MECHANICAL };

typedef struct {
    string_list designs;
    bool mechanical;
} mutants_arguments;

static const struct argp_option options[] = {
    {"dut", KEY_DUT, "DESIGN", 0, "Only this bundled design's, or a binding file's", 0},
    {"mechanical", KEY_MECHANICAL, NULL, 0, "List those made by rule, not the written ones", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    mutants_arguments *own = state->input;
    if (key == KEY_DUT)
        strings_add_once(&own->designs, text);
    else if (key == KEY_MECHANICAL)
        own->mechanical = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void print_mutant(const json_t *bug) {
    printf("%-10s %-34s %s", get_text(bug, "dut"), get_text(bug, "name"),
           get_text(bug, "description"));
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(bug, "set"), key, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        printf(" [--set %s=%s]", key, text);
        free(text);
    }
    putchar('\n');
}

static json_t *mutant_to_json(const mutant *bug, const char *dut) {
    json_t *object = json_pack("{sososo}", "name", text_to_json(bug->name), "dut",
                               text_to_json(dut), "description", text_to_json(bug->description));
    json_t *rest = json_pack("{ss?ss?so}", "kind", bug->kind, "space", bug->space, "set",
                             bug->set ? json_incref(bug->set) : json_object());
    json_object_update_new(object, rest);
    return object;
}

static bool gather(mutants_arguments *own, json_t *mutants, failure *why) {
    bool listed = own->designs.count || bindings_list_bundled(&own->designs, why);
    for (size_t i = 0; listed && i < own->designs.count; i++) {
        design_options wanted = {.dut = own->designs.items[i]};
        mutant_list list = {0};
        listed = design_list_mutants(&wanted, own->mechanical, &list, why);
        for (size_t k = 0; listed && k < list.count; k++)
            json_array_append_new(mutants, mutant_to_json(&list.items[k], wanted.dut));
        mutants_free(&list);
    }
    return listed;
}

extern const command mutants_command;

static int run(int argc, char **argv) {
    mutants_arguments own = {0};
    cli_parse(&mutants_command, argc, argv, &own);
    json_t *mutants = json_array();
    json_t *answer = json_pack("{sissso}", "schema", 1, "verdict", "pass", "mutants", mutants);
    failure why;
    bool listed = gather(&own, mutants, &why);
    if (listed && cli_wants_json())
        cli_print_json(answer);
    for (size_t i = 0; listed && !cli_wants_json() && i < json_array_size(mutants); i++)
        print_mutant(json_array_get(mutants, i));
    json_decref(answer);
    strings_free(&own.designs);
    return listed ? EXIT_PASS : cli_fail(&why);
}

const command mutants_command = {
    .name = "mutants",
    .summary = "List the RTL bugs that --mutant can switch on",
    .details = "Each is checked against the RTL, and one that no longer fits is an error.\n\n"
               "Example:\n"
               "  lockstep mutants --dut demo-npu",
    .options = options,
    .parse_option = parse_option,
    .run = run};
