#include "harness/cosim/death_watch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "sim/support/alloc.h"

enum { HANDLER_STACK_BYTES = 1 << 20 };

static void (*on_death)(const char *cause);

// Not async-signal-safe, but the process is lost anyway, and a second fault just ends it.
static void handle_signal(int number) {
    if (number == SIGABRT && errno == ENOMEM)
        out_of_memory(); // An uncaught std::bad_alloc is no fault of the RTL's.
    char cause[128];
    snprintf(cause, sizeof cause, "the simulator died: %s%s", strsignal(number),
             number == SIGABRT ? " ($fatal, $stop or a failed assertion)" : "");
    on_death(cause);
    raise(number);
}

void death_watch_signals(void (*last_words)(const char *cause)) {
    static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    static char stack[HANDLER_STACK_BYTES];
    on_death = last_words;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = handle_signal,
                               .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, NULL);
}
