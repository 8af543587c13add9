#include "harness/debug/black_box/search.h"

#include <stdlib.h>

#include "harness/debug/rewrite/rewrite.h"
#include "harness/run/run.h"
#include "harness/support/files.h"

// With no events there is no silence to time, so a hang is a run far longer than its work.
enum { BASE_CYCLES = 20000, CYCLES_PER_INSTRUCTION = 200, CYCLES_PER_ELEMENT = 8 };

typedef struct {
    uint64_t cycle_limit;
    size_t host_writes_applied[ISA_MAX_SLICES];
} forecast;

static bool add_work(void *context, const model_step *step) {
    forecast *self = context;
    uint64_t elements = 0;
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        elements += range.count;
    for (range_cursor at = {0}; next_write(step->effects, step->slice, &at, &range);)
        elements += range.count;
    self->cycle_limit += CYCLES_PER_INSTRUCTION + CYCLES_PER_ELEMENT * elements;
    self->host_writes_applied[step->slice] = step->host_writes_applied;
    return true;
}

// A host write that nothing waited for may land before the halt or after it.
static void account_for_host(const test_case *cut, forecast *expected, element_map *unsettled) {
    uint64_t last_cycle = 0;
    for (unsigned slice = 0; slice < cut->slice_count; slice++)
        for (size_t i = 0; i < cut->slices[slice].host_write_count; i++) {
            lockstep_host_write write = cut->slices[slice].host_writes[i];
            if (i < expected->host_writes_applied[slice])
                last_cycle = larger(last_cycle, write.cycle);
            else
                element_map_fill(
                    unsettled,
                    (element_range){slice, cut->isa->host_space, write.address, sizeof write.value},
                    1);
        }
    expected->cycle_limit += last_cycle;
}

static bool simulate(const test_case *cut, const design *built, const char *directory,
                     prefix_run *run) {
    design limited = *built;
    limited.options.max_cycles = (optional_number){true, run->cycle_limit};
    run_result *result =
        run_case(cut, &limited,
                 &(run_options){.final_state_directory = directory, .output_path = "/dev/null"});
    bool halted = result->verdict == VERDICT_PASS;
    run->cycles = result->cycles;
    run->verdict = result->verdict == VERDICT_INCOMPLETE ? PREFIX_NOT_HALTED : PREFIX_ERROR;
    fail(&run->why, "%s", text_or_empty(result->message));
    result_free(result);
    return halted;
}

static void run_and_compare(const test_case *cut, const design *built, const char *directory,
                            prefix_run *run) {
    machine *model = machine_create(cut);
    forecast expected = {.cycle_limit = BASE_CYCLES};
    element_map unsettled = {0};
    model_run(cut, model,
              &(model_run_options){.for_hardware = true, .visitor = {NULL, add_work, &expected}});
    account_for_host(cut, &expected, &unsettled);
    run->cycle_limit = number_or(built->options.max_cycles, expected.cycle_limit);
    if (simulate(cut, built, directory, run) &&
        final_state_compare(cut, model, directory, &unsettled, &run->difference, &run->why))
        run->verdict = run->difference.differing ? PREFIX_DIFFERED : PREFIX_PASSED;
    element_map_clear(&unsettled);
    machine_destroy(model);
}

// A cut loop needs room for its body twice; unrolled, a short prefix may still fit.
static test_case *cut_case(const test_case *source, uint64_t length) {
    test_case *cut = prefix_case(source, length);
    return cut || !length ? cut : excerpt_case(source, (excerpt_plan){.end = length});
}

prefix_run run_prefix(const test_case *source, const design *built, uint64_t length,
                      bool is_whole) {
    prefix_run run = {.verdict = PREFIX_UNFIT, .length = length};
    test_case *cut = is_whole ? case_copy(source) : cut_case(source, length);
    if (!cut)
        return run;
    run.verdict = PREFIX_ERROR;
    char *directory = directory_create_temporary(&run.why);
    if (directory) {
        run_and_compare(cut, built, directory, &run);
        directory_remove(directory);
    }
    free(directory);
    case_destroy(cut);
    return run;
}
