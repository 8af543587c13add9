#include "harness/nightly/progress.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/nightly/report/markup.h"
#include "harness/nightly/tally.h"
#include "harness/result/result.h"
#include "harness/support/json_fields.h"

static const double TERMINAL_SECONDS = 0.25, LOG_SECONDS = 30;
static const char erase_line[] = "\r\033[K";

typedef struct {
    uint64_t cases, planned, diverged, errors;
} counts;

static counts count_cases(const running_night *night) {
    counts sum = {0};
    for (size_t i = 0; i < night->work->target_count; i++) {
        const json_t *each = tally_target(night->tally, i),
                     *totals = json_object_get(each, "totals");
        sum.cases += get_number(totals, "cases");
        sum.diverged += get_number(totals, "diverged");
        sum.errors += get_number(totals, "errors");
        sum.planned +=
            has_field(each, "problem") ? get_number(totals, "cases") : get_number(each, "planned");
    }
    return sum;
}

// Not finite until a first case has ended, unless there is a budget.
static double seconds_left(const running_night *night, counts sum) {
    double spent = json_number_value(json_object_get(night->tally, "seconds"));
    double left =
        sum.cases ? spent / (double)sum.cases * (double)(sum.planned - sum.cases) : INFINITY;
    if (night->work->budget_seconds)
        left = fmin(left, fmax((double)night->work->budget_seconds - spent, 0));
    return left;
}

static void show(const progress *shown, bool is_last) {
    counts sum = count_cases(shown->night);
    double left = seconds_left(shown->night, sum);
    bool has_end = !shown->night->work->seeds.is_open, has_eta = !is_last && isfinite(left);
    char line[256];
    snprintf(line, sizeof line, "nightly: %s%s%s cases, %s diverged, %s errors%s%s",
             count_text(sum.cases).text, has_end ? " of " : "",
             has_end ? count_text(sum.planned).text : "", count_text(sum.diverged).text,
             count_text(sum.errors).text, has_eta ? ", ETA " : "",
             has_eta ? duration_text(left).text : "");
    // A line that wraps could not be redrawn.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (shown->on_terminal)
        fprintf(stderr, "%s%.*s%s", erase_line, window.ws_col - 1, line, is_last ? "\n" : "");
    else
        fprintf(stderr, "%s\n", line);
}

progress progress_begin(const running_night *night) {
    progress shown = {night, isatty(STDERR_FILENO), monotonic_seconds()};
    if (count_cases(night).cases)
        fprintf(stderr, "nightly: resuming after %s cases\n",
                count_text(count_cases(night).cases).text);
    show(&shown, false);
    return shown;
}

void progress_update(progress *shown) {
    double now = monotonic_seconds();
    if (now - shown->shown_at < (shown->on_terminal ? TERMINAL_SECONDS : LOG_SECONDS))
        return;
    shown->shown_at = now;
    show(shown, false);
}

void progress_new_group(const progress *shown, case_id id, const json_t *result) {
    const char *signature = result_signature(result);
    json_t *name = tally_case_name(shown->night->tally, id);
    fputs(shown->on_terminal ? erase_line : "", stderr);
    print_plain(stderr, "nightly: %s, %s: %s%s%s\n",
                get_text(tally_planned_target(shown->night->tally, id.target), "label"),
                json_string_value(name), get_text(result, "verdict"), signature ? " " : "",
                signature ? signature : "");
    json_decref(name);
}

void progress_end(const progress *shown) {
    show(shown, true);
}
