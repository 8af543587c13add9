// Usage: mutant_trial DUT MUTANT PROGRAMS
// Runs generated programs on one mutant until it is caught, and prints the outcome as a JSON line.
#include <stdlib.h>
#include <string.h>

#include "harness/gen/gen.h"
#include "harness/mutation/mutant_list.h"
#include "harness/result/result.h"
#include "harness/run/run.h"
#include "harness/support/digest.h"
#include "harness/support/files.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/verilator/build.h"

// Every other block of seeds runs on a second configuration, for logic that the default leaves out.
enum { SEEDS_IN_BLOCK = 10, TIMEOUT_SECONDS = 120 };
static const char *second_configuration[] = {"S=2", "ACT_ROWS=16"};

static _Noreturn void give_up(const char *message) {
    fprintf(stderr, "mutant_trial: %s\n", message);
    exit(EXIT_BAD_INPUT);
}

// Seeds after the first two blocks are those of `gen --junk`.
static test_case *generate(const design_options *options, const isa *set, uint64_t seed) {
    isa_config config = gen_default_config(set);
    bool varied = set == &isa_otpu && (seed - 1) / SEEDS_IN_BLOCK % 2;
    config_overrides overrides = {.items = second_configuration,
                                  .count = varied ? COUNT_OF(second_configuration) : 0};
    failure why;
    test_case *source = NULL;
    if (config_apply_overrides(set, &config, overrides, &why) &&
        design_apply_mutant_settings(options, &config, &why) && isa_resolve_config(&config, &why))
        source = gen_case(set, &config,
                          &(gen_options){.seed = seed, .junk = seed > UINT64_C(2) * SEEDS_IN_BLOCK},
                          &why);
    if (!source)
        give_up(why.message);
    return source;
}

static json_t *run(const design *built, const test_case *source, const char *state_directory) {
    return result_into_json(run_case(source, built,
                                     &(run_options){.output_path = "/dev/null",
                                                    .timeout_seconds = TIMEOUT_SECONDS,
                                                    .run_to_end = state_directory,
                                                    .final_state_directory = state_directory}));
}

// Of the final TMEM and DRAM. False if the design died before it left them.
static bool digest_final_state(const design *built, const test_case *source, digest *state) {
    failure why;
    char *directory = directory_create_temporary(&why);
    if (!directory)
        give_up(why.message);
    json_decref(run(built, source, directory));
    bool read = true;
    for (unsigned slice = 0; read && slice < source->slice_count; slice++) {
        char *tmem = format_string("%s/tmem_%u.hex", directory, slice);
        char *dram = format_string("%s/dram_out_%u.bin", directory, slice);
        read = digest_file(state, tmem, &why) && digest_file(state, dram, &why);
        free(tmem);
        free(dram);
    }
    directory_remove(directory);
    free(directory);
    return read;
}

// A run that hangs or raises the error flag is noticed without any comparison.
static json_t *seen_in_final_state(const design *mutated, const design *control,
                                   const test_case *source, const char *kind) {
    if (source->isa->host_space == ISA_NO_SPACE)
        return json_null();
    if (strcmp(kind, "hang") == 0 || strcmp(kind, "protocol") == 0)
        return json_true();
    digest right = {0}, wrong = {0};
    if (!digest_final_state(control, source, &right))
        give_up("the design left no final state");
    return json_boolean(!digest_final_state(mutated, source, &wrong) ||
                        strcmp(right.hex, wrong.hex) != 0);
}

// A catch counts only if the same build passes the same program without its last plusarg, the
// mutant's switch.
static void record_catch(json_t *outcome, const design *mutated, const test_case *source,
                         const json_t *result) {
    design control = *mutated;
    control.plusarg_count--;
    json_t *unmutated = run(&control, source, NULL);
    if (!result_is(unmutated, "pass"))
        give_up(format_string("%s fails on %s with no mutant", control.options.dut, source->name));
    json_decref(unmutated);
    const char *kind = get_text(json_object_get(result, "divergence"), "kind");
    set_number(outcome, "seed", mutated->options.timing_seed.value);
    set_text(outcome, "signature", result_signature(result));
    json_object_set_new(outcome, "seen_in_final_state",
                        seen_in_final_state(mutated, &control, source, kind));
}

static bool try_seed(design_options options, const isa *set, uint64_t seed, json_t *outcome) {
    options.timing_seed = (optional_number){true, seed};
    test_case *source = generate(&options, set, seed);
    failure why;
    design *built = design_prepare(&options, set, &source->config, BUILD_PROBED, &why);
    if (!built)
        give_up(why.message);
    json_t *result = run(built, source, NULL);
    bool caught = result_is(result, "diverged");
    set_number(outcome, "instructions",
               get_number(outcome, "instructions") + get_number(result, "retired") + caught);
    if (caught)
        record_catch(outcome, built, source, result);
    else if (!result_is(result, "pass"))
        fprintf(stderr, "%s, %s: %s\n", options.mutant, source->name, get_text(result, "message"));
    json_decref(result);
    design_destroy(built);
    case_destroy(source);
    return caught;
}

int main(int argc, char **argv) {
    uint64_t programs;
    if (argc != 4 || !parse_number(argv[3], &programs))
        give_up("expected DUT MUTANT PROGRAMS");
    design_mutator = &source_mutator;
    design_options options = {.dut = argv[1], .mutant = argv[2]};
    design_facts facts;
    failure why;
    if (!design_describe(&options, &facts, &why))
        give_up(why.message);

    json_t *outcome = json_pack("{ssss}", "dut", options.dut, "name", options.mutant);
    bool caught = false;
    for (uint64_t seed = 1; seed <= programs && !caught; seed++)
        caught = try_seed(options, facts.isa, seed, outcome);
    json_object_set_new(outcome, "caught", json_boolean(caught));
    json_dumpf(outcome, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(outcome);
    return EXIT_PASS;
}
