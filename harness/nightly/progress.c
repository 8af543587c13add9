#include "harness/nightly/progress.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/nightly/quantities.h"
#include "harness/nightly/report/markup.h"
#include "harness/support/duration.h"

static const double TERMINAL_SECONDS = 0.25, LOG_SECONDS = 30;
static const char erase_line[] = "\r\033[K";

bool progress_is_due(const progress *shown) {
    return shown->shown_at == 0 || monotonic_seconds() - shown->shown_at >=
                                       (isatty(STDERR_FILENO) ? TERMINAL_SECONDS : LOG_SECONDS);
}

void progress_show(progress *shown, const char *line, double seconds_left) {
    char whole[256];
    snprintf(whole, sizeof whole, "%s%s%s", line, isfinite(seconds_left) ? ", ETA " : "",
             isfinite(seconds_left) ? duration_text(seconds_left).text : "");
    // A line that wraps could not be redrawn.
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0)
        fprintf(stderr, "%s%.*s", erase_line, window.ws_col - 1, whole);
    else
        fprintf(stderr, "%s\n", whole);
    shown->shown_at = monotonic_seconds();
}

void progress_remark(const char *line) {
    fputs(isatty(STDERR_FILENO) ? erase_line : "", stderr);
    print_plain(stderr, "%s\n", line);
}
