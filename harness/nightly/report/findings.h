#ifndef HARNESS_NIGHTLY_REPORT_FINDINGS_H
#define HARNESS_NIGHTLY_REPORT_FINDINGS_H

#include "harness/nightly/report/report.h"

// Sets the summary's "buckets", "errors", "skipped", "absent" and "unused_waivers".
void findings_add(json_t *summary, const json_t *tally, summary_sources sources);

#endif
