#include "harness/isa/guard.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/numbers.h"
#include "sim/support/alloc.h"

enum { TICKS_PER_SECOND = 4, DEFAULT_SECONDS = 60, HANDLER_STACK_BYTES = 1 << 20 };
enum { ESCAPED_BY_EXIT = -1, HANG_SIGNAL = SIGXCPU };

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, HANG_SIGNAL};

// Signal handlers belong to the process, so this does too. One thread at a time runs models.
static struct {
    struct sigaction earlier[NSIG];
    atomic_ulong calls; // Odd during a call.
    _Atomic pthread_t caller;
    uint64_t seconds;
    bool has_watchdog;
} process;

static _Thread_local sigjmp_buf *escape;

static void handle_signal(int number) {
    if (escape)
        siglongjmp(*escape, number);
    sigaction(number, &process.earlier[number], NULL);
    // Held until this returns, so that the earlier handler finds the stack as it was at the fault.
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    raise(number);
}

static void handle_exit(void) {
    if (escape)
        siglongjmp(*escape, ESCAPED_BY_EXIT);
}

// It counts its own ticks, so that time in which the process was stopped does not count.
static void *watch(void *unused) {
    for (unsigned long seen = 0, ticks = 0;; usleep(1000000 / TICKS_PER_SECOND)) {
        unsigned long calls = atomic_load(&process.calls);
        ticks = calls == seen && calls % 2 ? ticks + 1 : 0;
        seen = calls;
        if (ticks && ticks / TICKS_PER_SECOND >= process.seconds)
            pthread_kill(process.caller, HANG_SIGNAL);
    }
    return unused;
}

static void forget_watchdog(void) {
    process.has_watchdog = false;
}

uint32_t guard_time_limit(void) {
    const char *text = getenv("LOCKSTEP_MODEL_TIMEOUT");
    uint64_t seconds;
    if (!text || !parse_number(text, &seconds) || !seconds)
        return DEFAULT_SECONDS;
    return seconds < INT32_MAX ? (uint32_t)seconds : INT32_MAX;
}

static void start_watchdog(void) {
    if (!process.seconds)
        pthread_atfork(NULL, NULL, forget_watchdog);
    process.seconds = guard_time_limit();
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    process.has_watchdog = true;
    atexit(handle_exit);
}

void guard_take_signals(void) {
    static char stack[HANDLER_STACK_BYTES];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction ours = {.sa_handler = handle_signal, .sa_flags = SA_ONSTACK | SA_NODEFER},
                     found;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], &ours, &found) == 0 && found.sa_handler != handle_signal)
            process.earlier[signals[i]] = found;
}

static void count_edge(void) {
    unsigned long calls = atomic_load_explicit(&process.calls, memory_order_relaxed);
    atomic_store_explicit(&process.calls, calls + 1, memory_order_release);
}

static bool explain(const isa *set, int cause, failure *why) {
    if (cause == ESCAPED_BY_EXIT) {
        atexit(handle_exit);
        return fail(why, "%s: the model called exit()", set->reference);
    }
    if (cause == HANG_SIGNAL)
        return fail(why,
                    "%s: the model hung: one call has not returned in %llu s "
                    "(LOCKSTEP_MODEL_TIMEOUT)",
                    set->reference, (unsigned long long)process.seconds);
    return fail(why, "%s: the model crashed: %s", set->reference, strsignal(cause));
}

static bool call_with_escape(const isa *set, void (*call)(void *), void *context, failure *why) {
    sigjmp_buf here;
    int cause = sigsetjmp(here, 0);
    if (!cause) {
        escape = &here;
        count_edge();
        call(context);
    }
    count_edge();
    escape = NULL;
    return !cause || explain(set, cause, why);
}

bool guard_call(const isa *set, void (*call)(void *context), void *context, failure *why) {
    if (!set->is_guarded || escape) {
        call(context);
        return true;
    }
    if (!process.has_watchdog) {
        start_watchdog();
        guard_take_signals();
    }
    atomic_store_explicit(&process.caller, pthread_self(), memory_order_relaxed);
    return call_with_escape(set, call, context, why);
}
