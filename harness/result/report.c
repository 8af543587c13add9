#include "harness/result/report.h"

#include <inttypes.h>

#include "harness/result/result.h"
#include "harness/support/json_fields.h"

void report_print(const json_t *result, FILE *out) {
    const json_t *fault = json_object_get(result, "fault");
    if (result_is(result, "error"))
        fprintf(out, "lockstep: %s\n", get_text(result, "message"));
    else if (json_is_object(fault))
        fprintf(out, "%s at instruction %" PRIu64 ": %s\n", get_text(result, "verdict"),
                get_number(fault, "index"), get_text(fault, "rule"));
    else
        fprintf(out, "%s: %" PRIu64 " instructions\n", get_text(result, "verdict"),
                get_number(result, "retired"));
}
