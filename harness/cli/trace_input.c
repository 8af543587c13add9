#include "harness/cli/trace_input.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/support/duration.h"
#include "harness/support/numbers.h"
#include "harness/verilator/build.h"

static bool override_config(test_case *source, config_overrides overrides, failure *why) {
    if (!config_apply_overrides(source->isa, &source->config, overrides, why) ||
        !isa_resolve_config(&source->config, why))
        return false;
    if (config_get(source->isa, &source->config, "S", 1) != source->slice_count)
        return fail(why, "--set: S must stay %u, since the trace has a program for each slice",
                    source->slice_count);
    return true;
}

bool cli_read_trace(cli_arguments *given, trace *recorded, failure *why) {
    if (!trace_read(given->operands[0], recorded, why))
        return false;
    if (override_config(recorded->source, given->overrides, why) &&
        design_options_inherit(&given->design, recorded->result->design, why))
        return true;
    cli_release_trace(given, recorded);
    return false;
}

void cli_release_trace(cli_arguments *given, trace *recorded) {
    design_options_release(&given->design);
    trace_free(recorded);
}

design *cli_prepare_design(const cli_arguments *given, const trace *recorded, build_variant variant,
                           failure *why) {
    const test_case *source = recorded->source;
    if (recorded->result && !given->design.dut)
        fprintf(
            stderr,
            "lockstep: the trace names no design, so this uses %s; --dut and --rtl name yours\n",
            source->isa->demo_design);
    return design_prepare(&given->design, source->isa, &source->config, variant, why);
}

void cli_protect_input(const cli_arguments *given, const char *option, const char *output) {
    struct stat input, written;
    if (output && stat(given->operands[0], &input) == 0 && stat(output, &written) == 0 &&
        input.st_dev == written.st_dev && input.st_ino == written.st_ino)
        cli_usage_error("%s: %s is being read; name another file", option, output);
}

unsigned cli_seconds(const char *option, const char *text) {
    uint64_t seconds;
    if (!parse_duration(text, &seconds))
        cli_usage_error("%s: '%s' is not a duration such as 90, 5m or 1h30m", option, text);
    return (unsigned)smaller(seconds, UINT_MAX);
}

FILE *cli_progress(void) {
    return isatty(STDERR_FILENO) ? stderr : NULL;
}
