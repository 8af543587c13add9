#include "harness/run/corruption.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "harness/checker/expected_writes.h"
#include "harness/support/child.h"
#include "sim/effects.h"

enum {
    // An audit passes over locations in use, so the word may have been bad at the last one or two.
    SNAPSHOTS_KEPT = 3,
    // A fork costs about a millisecond; this keeps them to a few percent of the run.
    CLOCKS_BETWEEN_SNAPSHOTS = CLOCKS_PER_SEC / 20,
    SAMPLES_PER_PASS = 64
};

// A paused copy of this process, which can be woken once to answer a question.
typedef child_process snapshot;

// When did this element last take this value?
typedef struct {
    unsigned slice, space;
    uint64_t address, bad_value, last_cycle;
} question;

typedef struct {
    snapshot kept[SNAPSHOTS_KEPT]; // Oldest first.
    uint64_t audit_round;
    clock_t taken_at;
} snapshot_history;

// A woken snapshot samples the element at even steps, then asks a snapshot of the last good sample
// to search the step after it, until a step is one cycle.
typedef struct {
    snapshot at_last_good;
    question asked;
    uint64_t step, next_sample, sample_cycle;
    uint64_t bad_cycle;             // Of the first bad sample after the last good one, or 0.
    bool has_sample, sample_is_bad; // Of the audit now coming in, at `sampled_at`.
    uint64_t sampled_at;
    array_corruption last_good, last_write;
} search_pass;

struct corruption_search {
    cosim *watched;
    snapshot_history slices[ISA_MAX_SLICES];
    bool is_woken;
    search_pass pass;
};

static void discard(snapshot *taken) {
    if (taken->process > 0)
        json_decref(child_finish(taken, &(failure){0}));
    *taken = (snapshot){0};
}

// Returns false at once in this process, and true in the copy when it is woken.
static bool take_snapshot(corruption_search *search, snapshot *taken) {
    question asked;
    if (!child_fork(taken, &(child_job){0}, &(failure){0}) || taken->process)
        return false;
    if (TEMP_FAILURE_RETRY(recv(taken->socket, &asked, sizeof asked, MSG_WAITALL)) != sizeof asked)
        _exit(EXIT_SUCCESS);
    // The original has printed all of this already.
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    uint64_t now = search->watched->cycle;
    search->watched->log = NULL;
    search->is_woken = true;
    search->pass = (search_pass){
        .asked = asked,
        .step = (asked.last_cycle - smaller(now, asked.last_cycle)) / SAMPLES_PER_PASS + 1,
        .next_sample = now,
        .sample_cycle = UINT64_MAX};
    return true;
}

// Wakes the snapshot, which uses it up. The answer has no cause if there is none.
static array_corruption ask(snapshot *taken, question asked) {
    array_corruption answer = {0};
    if (taken->process > 0 &&
        send(taken->socket, &asked, sizeof asked, MSG_NOSIGNAL) == sizeof asked) {
        json_t *reply = child_join(taken, &(failure){0});
        record_from_json(&corruption_layout, reply, &answer, &(failure){0});
        json_decref(reply);
        *taken = (snapshot){0};
    }
    return answer;
}

static void note_cause(corruption_search *search, array_corruption *noted, uint64_t cycle,
                       const char *cause) {
    record_clear(&corruption_layout, noted);
    *noted =
        (array_corruption){known_number(cycle), copy_string(cause),
                           blame_in_flight(search->watched->checker, search->pass.asked.slice)};
}

static _Noreturn void end_pass(corruption_search *search) {
    search_pass *pass = &search->pass;
    question narrower = pass->asked;
    narrower.last_cycle = pass->bad_cycle ? pass->bad_cycle : narrower.last_cycle;
    array_corruption change =
        pass->step == 1 ? pass->last_good : ask(&pass->at_last_good, narrower);
    uint64_t settled =
        pass->last_write.cycle.value + search->watched->slices[pass->asked.slice].settle_cycles;
    if (pass->last_write.cause && (!change.cause || change.cycle.value <= settled))
        change = pass->last_write;
    child_reply(record_to_json(&corruption_layout, &change));
}

static void note_write(void *context, const event *write) {
    corruption_search *search = context;
    search_pass *pass = &search->pass;
    if (!search->is_woken || write->slice != pass->asked.slice ||
        write->space != pass->asked.space ||
        !effects_ranges_meet(write->address, write->count, pass->asked.address, 1) ||
        write->cycle >= pass->asked.last_cycle)
        return;
    note_cause(search, &pass->last_write, write->cycle,
               "a reported write did not reach the array intact");
}

// A sample shows the array as the clock edge before it left it.
static void note_good_sample(corruption_search *search, uint64_t cycle) {
    search_pass *pass = &search->pass;
    pass->bad_cycle = 0;
    if (pass->step > 1) {
        discard(&pass->at_last_good);
        if (take_snapshot(search, &pass->at_last_good) && pass->step > 1)
            note_good_sample(search, cycle);
    }
    note_cause(search, &pass->last_good, cycle, "the array changed with no write reported to it");
}

static bool take_sample(void *context, const event *contents, unsigned stride) {
    corruption_search *search = context;
    search_pass *pass = &search->pass;
    uint64_t offset = pass->asked.address - contents->address;
    if (!search->is_woken || contents->slice != pass->asked.slice ||
        contents->space != pass->asked.space || !stride || offset % stride ||
        offset / stride >= contents->count || contents->cycle > pass->asked.last_cycle)
        return search->is_woken;
    const isa_space *space = &search->watched->isa->spaces[contents->space];
    uint64_t value =
        element_value((const uint8_t *)contents->data + offset / stride * space->element_bytes,
                      space->element_bytes);
    // An array may have several copies, of which one is bad.
    if ((value ^ pass->asked.bad_value) << (64 - space->value_bits) == 0) {
        pass->bad_cycle = pass->bad_cycle ? pass->bad_cycle : contents->cycle;
        pass->sample_is_bad = true;
    }
    pass->has_sample = true;
    pass->sampled_at = contents->cycle;
    return true;
}

static unsigned poll_in_pass(corruption_search *search, unsigned slice, uint64_t cycle) {
    search_pass *pass = &search->pass;
    if (pass->has_sample && cycle > pass->sampled_at) {
        bool is_good = !pass->sample_is_bad;
        pass->has_sample = pass->sample_is_bad = false;
        if (is_good)
            note_good_sample(search, pass->sampled_at);
    }
    if (cycle > pass->asked.last_cycle + 1)
        end_pass(search);
    if (cycle >= pass->next_sample) {
        pass->sample_cycle = cycle;
        pass->next_sample = cycle + pass->step;
    }
    return slice == pass->asked.slice && cycle == pass->sample_cycle ? LOCKSTEP_AUDIT : 0;
}

static void keep_snapshot(corruption_search *search, unsigned slice) {
    snapshot_history *history = &search->slices[slice];
    snapshot *newest = &history->kept[SNAPSHOTS_KEPT - 1];
    uint64_t round = search->watched->slices[slice].audit_round;
    if (newest->process && round == history->audit_round)
        return;
    history->audit_round = round;
    if (newest->process && clock() - history->taken_at < CLOCKS_BETWEEN_SNAPSHOTS)
        return;
    history->taken_at = clock();
    discard(history->kept);
    memmove(history->kept, history->kept + 1, sizeof history->kept - sizeof *newest);
    take_snapshot(search, newest);
}

static unsigned steer_poll(void *context, unsigned slice, uint64_t cycle, unsigned request) {
    corruption_search *search = context;
    const checker *judge = search->watched->checker;
    if (!search->is_woken && judge && !search->watched->has_failed &&
        !checker_has_diverged(judge, slice))
        keep_snapshot(search, slice);
    return search->is_woken ? poll_in_pass(search, slice, cycle) : request;
}

corruption_search *corruption_watch(cosim *watched) {
    corruption_search *search = allocate_zeroed(1, sizeof *search);
    search->watched = watched;
    watched->hooks = (cosim_hooks){steer_poll, take_sample, note_write, search};
    // The search repeats the run from an audit on, so rare audits would double its cost.
    if (!watched->audit_every || watched->audit_every > DEFAULT_AUDIT_EVERY)
        watched->audit_every = DEFAULT_AUDIT_EVERY;
    return search;
}

void corruption_simulation_ended(corruption_search *search) {
    if (search->is_woken)
        end_pass(search);
}

void corruption_locate(corruption_search *search, rtl_divergence *found) {
    if (!divergence_involves_corruption(found))
        return;
    bool is_storage = found->kind == DIVERGENCE_STORAGE;
    const named_element *element = is_storage ? &found->element : &found->culprit->operand;
    question asked = {.slice = (unsigned)found->slice,
                      .space = (unsigned)element->space_id.value,
                      .address = element->address.value,
                      .bad_value = is_storage ? found->actual.bits : found->culprit->stored.bits,
                      .last_cycle = found->cycle.value};
    array_corruption *answer = found->corruption = allocate_zeroed(1, sizeof *answer);
    for (size_t i = 0; i < SNAPSHOTS_KEPT && !answer->cause; i++)
        *answer = ask(&search->slices[asked.slice].kept[i], asked);
    if (!answer->cause)
        answer->cause = copy_string("the array was wrong at every cycle searched");
}
