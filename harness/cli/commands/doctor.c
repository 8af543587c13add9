#include "harness/cli/cli.h"
#include "harness/support/json_fields.h"
#include "harness/verilator/prerequisites.h"

static bool is_set(const json_t *check, const char *key) {
    return json_is_true(json_object_get(check, key));
}

static void print_check(const json_t *check) {
    if (is_set(check, "found"))
        printf("ok       %-10s %s\n", get_text(check, "name"), get_text(check, "detail"));
    else
        printf("%-8s %-10s for %s: %s\n", is_set(check, "required") ? "MISSING" : "optional",
               get_text(check, "name"), get_text(check, "purpose"), get_text(check, "detail"));
}

extern const command doctor_command;

static int run(int argc, char **argv) {
    cli_parse(&doctor_command, argc, argv, NULL);
    json_t *checks = prerequisites_check();
    bool ready = true;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        ready &= is_set(check, "found") || !is_set(check, "required");
        if (!cli_wants_json())
            print_check(check);
    }
    json_t *answer =
        json_pack("{sissso}", "schema", 1, "verdict", ready ? "pass" : "error", "checks", checks);
    if (cli_wants_json())
        cli_print_json(answer);
    json_decref(answer);
    return ready ? EXIT_PASS : EXIT_BAD_INPUT;
}

const command doctor_command = {
    .name = "doctor",
    .summary = "Say what is missing on this machine, and how to get it",
    .details = "Exits with 2 if designs cannot be built. What is marked optional serves one "
               "feature only.\n\nExample:\n"
               "  lockstep doctor",
    .run = run};
