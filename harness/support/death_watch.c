#include "harness/support/death_watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/paths.h"
#include "sim/support/alloc.h"

enum { HANDLER_STACK_BYTES = 1 << 20, MOST_FRAMES = 128, LINE_BYTES = 800 };

// Signals and stdout belong to the process, so this does too.
static struct {
    death_handler handler;
    const void *design_code;
    FILE *real_stdout;
    char line[LINE_BYTES]; // What is being printed, cut short if need be.
    size_t length;
    char error[LINE_BYTES], earlier_error[LINE_BYTES]; // After "%Error: " or "%Fatal: ".
    bool is_aborting;                                  // Verilator has said so.
} watch;

static void note_line(const char *line) {
    const char *tag = strstr(line, "%Error: ");
    tag = tag ? tag : strstr(line, "%Fatal: ");
    watch.is_aborting = strcmp(line, "Aborting...") == 0;
    if (!tag)
        return;
    memcpy(watch.earlier_error, watch.error, sizeof watch.error);
    snprintf(watch.error, sizeof watch.error, "%s", strchr(tag, ' ') + 1);
}

static ssize_t pass_on(void *unused, const char *bytes, size_t size) {
    (void)unused;
    for (const char *at = bytes; at < bytes + size; at++) {
        if (*at == '\n') {
            watch.line[watch.length] = 0;
            watch.length = 0;
            note_line(watch.line);
        } else if (watch.length + 1 < sizeof watch.line) {
            watch.line[watch.length++] = *at;
        }
    }
    fwrite(bytes, 1, size, watch.real_stdout);
    fflush(watch.real_stdout);
    return (ssize_t)size;
}

// Verilator prints an assertion's message, and tells its caller only the place.
static void filter_stdout(void) {
    FILE *filter = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_on});
    if (!filter)
        out_of_memory();
    setvbuf(filter, NULL, _IOLBF, BUFSIZ);
    filter->_fileno = STDOUT_FILENO; // For a testbench that asks fileno().
    fflush(stdout);
    watch.real_stdout = stdout;
    stdout = filter;
}

// The message that the RTL printed at `place`, "PATH:LINE", where it gives only the file's name.
static const char *message_at(const char *place) {
    const char *name = path_name(place), *found = strstr(watch.earlier_error, name);
    return found && starts_with(found + strlen(name), ": ") ? found + strlen(name) + 2
                                                            : "the RTL called $stop";
}

void death_watch_report_printed(void) {
    fflush(stdout);
    char place[LINE_BYTES], cause[2 * LINE_BYTES + 64];
    const char *stop = strstr(watch.error, ": Verilog $stop");
    if (stop) {
        snprintf(place, sizeof place, "%.*s", (int)(stop - watch.error), watch.error);
        snprintf(cause, sizeof cause, "%s: %s", place, message_at(place));
        watch.handler(cause, true);
    } else if (strstr(watch.error, "converge") || strstr(watch.error, "Null pointer")) {
        watch.handler(watch.error, true);
    } else {
        snprintf(cause, sizeof cause, "Verilator's runtime stopped: %s", watch.error);
        watch.handler(cause, false);
    }
}

static const void *object_of(const void *code) {
    Dl_info found;
    return dladdr(code, &found) ? found.dli_fbase : NULL;
}

bool death_watch_design_was_running(void) {
    const void *ours = object_of(&watch), *design = object_of(watch.design_code);
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES), at = 0;
    // First come the handler's own frames, with a sanitizer's in front of them.
    while (at < count && object_of(frames[at]) != ours)
        at++;
    while (at < count && object_of(frames[at]) == ours)
        at++;
    for (; at < count && object_of(frames[at]) != ours; at++)
        if (object_of(frames[at]) == design)
            return true;
    return false;
}

// Not async-signal-safe, but the process is lost anyway, and a second fault just ends it.
static void handle_signal(int number) {
    if (number == SIGABRT && errno == ENOMEM)
        out_of_memory(); // An uncaught std::bad_alloc is no fault of the RTL's.
    if (number == SIGABRT && watch.is_aborting) {
        death_watch_report_printed();
    } else {
        // A testbench may have our code linked into its own, where no stack tells them apart.
        bool is_rtl_fault =
            watch.design_code ? death_watch_design_was_running() : number == SIGABRT;
        char cause[128];
        snprintf(cause, sizeof cause, "%s: %s",
                 is_rtl_fault        ? "the simulator died"
                 : watch.design_code ? "lockstep or the model crashed"
                                     : "the testbench, lockstep or the model crashed",
                 strsignal(number));
        watch.handler(cause, is_rtl_fault);
    }
    raise(number);
}

void death_watch_start(death_handler handler, const void *design_code) {
    static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    static char stack[HANDLER_STACK_BYTES];
    watch.handler = handler;
    watch.design_code = design_code;
    filter_stdout();
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = handle_signal,
                               .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
}
