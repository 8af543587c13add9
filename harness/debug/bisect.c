#include "harness/debug/bisect.h"

#include "harness/run/run.h"

// Two of the search's own audit periods, since one audit passes over locations in use.
enum { DENSELY_AUDITED = 2000 };

// A corrupt operand that was then overwritten, as in place, is gone before any audit looks.
static bool may_be_a_victim(const run_result *result) {
    const rtl_divergence *found = result->divergence;
    return found && found->kind == DIVERGENCE_VALUE && !found->culprit && result->audited;
}

run_result *bisect_live(const test_case *source, const design *built, const char *trace_path,
                        FILE *out) {
    run_options how = {.trace_path = trace_path, .locate_corruption = true};
    run_result *result = run_case(source, built, &how);
    bool runs_again = may_be_a_victim(result);
    if (runs_again) {
        uint64_t index = result->divergence->blamed.index.value;
        how.audit_each_from = larger(index - smaller(index, DENSELY_AUDITED), 1);
        result_free(result);
        result = run_case(source, built, &how);
    }
    const char *method = "live";
    if (built->options.ports_only) {
        method = "ports";
        fputs("\nOnly the ports were seen, so a wrong value is blamed on the instruction that "
              "first puts it out.\n",
              out);
    } else if (result->divergence && result->divergence->corruption) {
        method = "snapshots";
        fputs("\nThe corruption was found in snapshots of the run, with its timing undisturbed.\n",
              out);
    } else if (result->divergence) {
        fputs("\nThe live check names the instruction, and no corrupt array lies behind it.\n",
              out);
    }
    result_attach(result, "bisect",
                  json_pack("{s:s, s:i}", "method", method, "runs", 1 + runs_again));
    return result;
}
