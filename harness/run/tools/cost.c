// Times one case on a bundled design, with and without probes, for `make bench`:
//     cost ISA REPEATS (CASE | LENGTH) [KEY=VALUE...]
// Prints a JSON object with the least seconds that each took, and the peak memory with probes.
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "harness/case/case_files.h"
#include "harness/gen/gen.h"
#include "harness/result/report.h"
#include "harness/result/result.h"
#include "harness/run/run.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static _Noreturn void give_up(const json_t *result) {
    report_print(result, stderr);
    exit(EXIT_BAD_INPUT);
}

static struct rusage children_so_far(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage;
}

static double cpu_seconds(struct rusage usage) {
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void note_peak_memory(void *context, json_t *result) {
    (void)context;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    set_number(result, "peak_kib", (uint64_t)usage.ru_maxrss);
}

static json_t *timed_run(const test_case *source, const design *built, double *least) {
    double before = cpu_seconds(children_so_far());
    json_t *result =
        run_case(source, built, &(run_options){.observer.on_result = note_peak_memory});
    *least = fmin(*least, cpu_seconds(children_so_far()) - before);
    if (!result_is(result, "pass"))
        give_up(result);
    return result;
}

static test_case *case_named(const isa *set, const char *name, config_overrides overrides,
                             failure *why) {
    gen_options options = {.seed = 1};
    if (!parse_number(name, &options.length))
        return case_read(name, overrides, why);
    isa_config config = gen_default_config(set);
    return config_apply_overrides(set, &config, overrides, why) && set->resolve_config(&config, why)
               ? gen_case(set, &config, &options, why)
               : NULL;
}

int main(int argc, char **argv) {
    failure why;
    uint64_t repeats;
    const isa *set = argc > 3 ? isa_find(argv[1]) : NULL;
    if (!set || !parse_number(argv[2], &repeats) || !repeats) {
        fputs("usage: cost ISA REPEATS (CASE | LENGTH) [KEY=VALUE...]\n", stderr);
        return EXIT_BAD_INPUT;
    }
    config_overrides overrides = {(const char **)argv + 4, (size_t)argc - 4};
    test_case *source = case_named(set, argv[3], overrides, &why);
    design_options defaults = {0};
    design *bare =
        source ? design_prepare(&defaults, set, &source->config, BUILD_BLACK_BOX, &why) : NULL;
    design *probed =
        bare ? design_prepare(&defaults, set, &source->config, BUILD_PROBED, &why) : NULL;
    if (!probed)
        give_up(result_from_failure(&why));

    double bare_seconds = INFINITY, probed_seconds = INFINITY;
    json_t *result = NULL;
    while (repeats--) {
        json_decref(result);
        json_decref(timed_run(source, bare, &bare_seconds));
        result = timed_run(source, probed, &probed_seconds);
    }
    json_object_set_new(result, "bare_seconds", json_real(bare_seconds));
    json_object_set_new(result, "probed_seconds", json_real(probed_seconds));
    return json_dumpf(result, stdout, 0) == 0 ? EXIT_PASS : EXIT_BAD_INPUT;
}
