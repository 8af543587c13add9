#include "harness/debug/power_up.h"

#include "harness/run/run.h"

// A run that lasts longer than this gets only all ones and all zeros.
enum { LONGEST_SHORT_RUN = 100000, UNIFORM_SETS = 2, SPARE_CYCLES = 1000 };

const char *power_up_search(const trace *recorded, const design *built) {
    static const char *const plusargs[] = {"+verilator+rand+reset+1", "+verilator+rand+reset+0",
                                           "+verilator+seed+1",       "+verilator+seed+2",
                                           "+verilator+seed+3",       "+verilator+seed+4",
                                           "+verilator+seed+5",       "+verilator+seed+6"};
    const rtl_divergence *wanted = recorded->result->divergence;
    // A design's own testbench starts from zeros in every build.
    if (!wanted || built->reads_case_directory)
        return NULL;
    design brief = *built;
    brief.options.max_cycles =
        known_number(larger(recorded->result->cycles, wanted->cycle.value) + SPARE_CYCLES);
    size_t count = recorded->result->cycles > LONGEST_SHORT_RUN ? UNIFORM_SETS : COUNT_OF(plusargs);
    for (size_t i = 0; i < count; i++) {
        run_result *result =
            run_case(recorded->source, &brief,
                     &(run_options){.extra_plusarg = plusargs[i], .output_path = "/dev/null"});
        bool is_alike = divergence_has_signature(result->divergence, wanted->signature);
        result_free(result);
        if (is_alike)
            return plusargs[i];
    }
    return NULL;
}
