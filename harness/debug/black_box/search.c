#include "harness/debug/black_box/search.h"

#include <stdlib.h>

#include "harness/support/duration.h"

typedef struct {
    prefix_runner runner;
    void *context;
    prefix_run *passes; // So that no prefix is run twice.
    size_t pass_count, pass_capacity;
    search_outcome found;
} search;

static const prefix_run *longest_pass(const search *self, uint64_t limit) {
    const prefix_run *longest = NULL;
    for (const prefix_run *pass = self->passes; pass && pass < self->passes + self->pass_count;
         pass++)
        if (pass->length <= limit && (!longest || pass->length > longest->length))
            longest = pass;
    return longest;
}

// Every length tried is shorter than the failure known.
static prefix_verdict try_length(search *self, uint64_t length) {
    const prefix_run *known = longest_pass(self, length);
    if (known && known->length == length)
        return PREFIX_PASSED;
    prefix_run run = self->runner(self->context, length);
    if (!self->found.runs)
        self->found.whole = run;
    self->found.runs += run.verdict != PREFIX_UNFIT;
    if (run.verdict == PREFIX_PASSED) {
        self->passes =
            reserve_array(self->passes, &self->pass_capacity, self->pass_count + 1, sizeof run);
        self->passes[self->pass_count++] = run;
    } else if (run.verdict != PREFIX_UNFIT) {
        self->found.failing = run;
        self->found.has_failure = true;
    }
    return run.verdict;
}

static bool has_error(const search *self) {
    return self->found.has_failure && self->found.failing.verdict == PREFIX_ERROR;
}

// Tries the middle, or failing that a length toward either end for which a program fits.
static bool split(search *self, uint64_t low, uint64_t high) {
    uint64_t middle = low + (high - low) / 2;
    for (uint64_t length = middle; length < high; length += (high - length + 1) / 2)
        if (try_length(self, length) != PREFIX_UNFIT)
            return true;
    for (uint64_t length = middle; length > low;)
        if (try_length(self, length = low + (length - low) / 2) != PREFIX_UNFIT)
            return true;
    return false;
}

static void narrow(search *self) {
    while (self->found.has_failure && !has_error(self)) {
        uint64_t high = self->found.failing.length;
        const prefix_run *pass = longest_pass(self, high);
        uint64_t low = pass ? pass->length + 1 : 0;
        if (low >= high || !split(self, low, high))
            return;
    }
}

// Earliest first: those runs are the shortest, and each one that passes extends the proof.
static void look_for_masked(search *self, const checkpoints *plan, unsigned budget_seconds) {
    double started = monotonic_seconds();
    bool is_unbroken = true;
    for (size_t i = 0; i < plan->count && !has_error(self); i++) {
        uint64_t length = smaller(plan->lengths[i], plan->certain_length);
        if (self->found.has_failure && length >= self->found.failing.length) {
            const prefix_run *pass = longest_pass(self, self->found.failing.length);
            if (pass && is_unbroken)
                self->found.clean_length = pass->length;
            return;
        }
        if (budget_seconds && monotonic_seconds() - started >= budget_seconds)
            return;
        prefix_verdict verdict = try_length(self, length);
        is_unbroken &= verdict != PREFIX_UNFIT;
        if (verdict == PREFIX_PASSED && is_unbroken)
            self->found.clean_length = length;
        if (verdict != PREFIX_PASSED && verdict != PREFIX_UNFIT) {
            narrow(self);
            i--; // The same checkpoint now closes the proof.
        }
    }
}

search_outcome search_prefixes(const checkpoints *plan, unsigned budget_seconds, prefix_runner run,
                               void *context) {
    search self = {.runner = run, .context = context};
    try_length(&self, plan->certain_length);
    narrow(&self);
    look_for_masked(&self, plan, budget_seconds);
    const prefix_run *pass =
        longest_pass(&self, self.found.has_failure ? self.found.failing.length : UINT64_MAX);
    self.found.has_passing = pass;
    if (pass)
        self.found.passing = *pass;
    free(self.passes);
    return self.found;
}
