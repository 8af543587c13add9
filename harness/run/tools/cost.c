// Runs a case on its bundled design again and again, for `make bench`:
//     cost probed|tuned|bare SECONDS CASE [KEY=VALUE...]
// Prints the last result, with the mean CPU seconds of a run and, if probed, its peak memory.
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "harness/case/case_files.h"
#include "harness/result/report.h"
#include "harness/result/run_result.h"
#include "harness/run/run.h"
#include "harness/support/duration.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"
#include "harness/verilator/build.h"

static _Noreturn void give_up(const run_result *result) {
    report_print(result, stderr);
    exit(EXIT_BAD_INPUT);
}

static double children_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void note_peak_memory(void *context, json_t *result) {
    (void)context;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    set_number(result, "peak_kib", (uint64_t)usage.ru_maxrss);
}

// A run that ends late is not counted, since the one beside it may have stopped by then.
static run_result *run_for(const test_case *source, const design *built, double seconds) {
    double end = monotonic_seconds() + seconds, cpu_before = children_cpu_seconds(), mean = 0;
    run_result *result = NULL;
    for (unsigned runs = 1; runs == 1 || monotonic_seconds() < end; runs++) {
        result_free(result);
        result = run_case(source, built, &(run_options){.observer.on_result = note_peak_memory});
        if (result->verdict != VERDICT_PASS)
            give_up(result);
        if (runs == 1 || monotonic_seconds() < end)
            mean = (children_cpu_seconds() - cpu_before) / runs;
    }
    result_attach(result, "seconds", json_real(mean));
    return result;
}

int main(int argc, char **argv) {
    uint64_t seconds;
    if (argc < 4 || !parse_number(argv[2], &seconds)) {
        fputs("usage: cost probed|tuned|bare SECONDS CASE [KEY=VALUE...]\n", stderr);
        return EXIT_BAD_INPUT;
    }
    failure why;
    test_case *source = case_read(
        argv[3], (config_overrides){.items = (const char **)argv + 4, .count = (size_t)argc - 4},
        &why);
    build_variant variant = strcmp(argv[1], "bare") == 0 ? BUILD_BLACK_BOX : BUILD_PROBED;
    design *built =
        source ? design_prepare(&(design_options){0}, source->isa, &source->config, variant, &why)
               : NULL;
    if (built && strcmp(argv[1], "tuned") == 0) // A night must have made it.
        built = design_tune(built, &source->config, NULL, NULL, &why);
    if (!built)
        give_up(result_of_failure(&why));
    return json_dumpf(result_into_json(run_for(source, built, (double)seconds)), stdout, 0) == 0
               ? EXIT_PASS
               : EXIT_BAD_INPUT;
}
