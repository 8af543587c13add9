// The calls between the checker's parts. Only files of this folder include it.
#ifndef HARNESS_CHECKER_PARTS_H
#define HARNESS_CHECKER_PARTS_H

#include "harness/checker/state.h"

// A slice is followed a little past a wrong value, so that an audit can still find its cause.
static inline bool is_followed(const checker *self, const checked_slice *slice) {
    if (!slice->has_diverged)
        return !self->is_decided;
    divergence_kind kind = slice->divergence.what.kind;
    return (kind == DIVERGENCE_VALUE || kind == DIVERGENCE_STORAGE) &&
           self->cycle - slice->divergence.found_cycle <= POST_MORTEM_CYCLES;
}

static inline bool has_finished(const checker *self, const checked_slice *slice) {
    return slice->model == REFERENCE_HALTED && slice->stream->state == SLICE_HALTED &&
           slice->run + 1 == self->source->run_count;
}

static inline void stop_model(checked_slice *slice) {
    if (slice->model != REFERENCE_HALTED)
        slice->model = REFERENCE_STOPPED;
}

// The part of a write event that is still to be matched.
typedef struct {
    event rest;
    uint64_t sequence;
    unsigned element_bytes;
} pending_write;

// execute.c: runs the model as far as the RTL has issued.
void execute_issued(checker *self, checked_slice *slice);
void execute_every_slice(checker *self);
// Hardware that meets an illegal instruction may stop or raise its error flag without issuing it.
void look_for_fault(checker *self, checked_slice *slice);
void declare_fault(checker *self, checked_slice *slice, run_verdict verdict, uint64_t index,
                   uint32_t pc, const char *rule);

// host_writes.c
typedef enum { WAIT_PENDING, WAIT_SATISFIED, WAIT_ENDED_EARLY } wait_outcome;
void host_note_write(checked_slice *slice, const event *write, uint64_t sequence);
void host_note_overwrite(checked_slice *slice, const event *write, uint64_t sequence);
// A reset orders all that the host wrote before it.
void host_acquire_all(checker *self, checked_slice *slice);
bool host_write_is_pending(const checked_slice *slice, uint64_t address);
// If the RTL has finished the wait `entry`, gives the model the host's writes and picks `value`.
wait_outcome host_resolve_wait(checker *self, checked_slice *slice, rob_entry *entry,
                               const host_wait *wait, uint32_t *value);
// True if the model is paused at a wait that nothing so far satisfies.
bool host_wait_is_unsatisfied(const checker *self, const checked_slice *slice, host_wait *wait);
void host_check_race(checker *self, checked_slice *slice, const rob_entry *entry);

// units.c: starts, writes and dones. False, with nothing done, if the model is not there yet.
bool handle_unit_event(checker *self, checked_slice *slice, const event *next, uint64_t sequence);
void drain_backlog(checker *self, checked_slice *slice);

// match.c
void match_write(checker *self, checked_slice *slice, const event *next, uint64_t sequence);
// Nearly every write is right, and from the first instruction of its unit. False for any other.
bool match_plain_write(const checker *self, checked_slice *slice, const event *write);
void log_write(rob_entry *entry, const pending_write *write, uint32_t count, write_role role);
// Blames each younger instruction that has already written one of the first `count` elements.
bool check_order(const rob_entry *older, const pending_write *write, uint32_t count);

// deferred.c
void deferred_open(checked_slice *slice, rob_entry *entry);
// Takes the write's first element, unless `other`, which may be NULL, has the earlier claim.
bool deferred_match(checked_slice *slice, const pending_write *write, const rob_entry *other);
void deferred_note_overwrite(checked_slice *slice, const rob_entry *writer,
                             const pending_write *write, uint32_t count);
// Hands a finished instruction the writes that it vouches for.
void deferred_collect(const checker *self, checked_slice *slice, rob_entry *voucher);
bool is_deferred(const checked_slice *slice, unsigned space, uint64_t address);

// retire.c
void note_mismatch(rob_entry *entry, mismatch found);
void note_wrong_writes(rob_entry *entry);
// In an instruction that has not retired; NULL if there is none.
const mismatch *held_mismatch(const checked_slice *slice);
void retire_done(checker *self, checked_slice *slice);
void record_divergence(checker *self, checked_slice *slice, uint64_t index, mismatch found);
// No more will retire, so the first mismatch seen so far becomes the slice's divergence.
bool adopt_held_mismatch(checker *self, checked_slice *slice);
// The collectives that the oldest unretired instruction has passed.
uint64_t head_collectives(const checker *self, const checked_slice *slice);

// stops.c
void check_silence(checker *self, uint64_t cycle, bool is_last_word);
void check_overdue(checker *self, checked_slice *slice);
void check_runaway(checker *self, checked_slice *slice);
void handle_error(checker *self, checked_slice *slice, const event *error);
void handle_death(checker *self);

// runs.c; `before` is the slice's stream ahead of the event.
void handle_begin(checker *self, checked_slice *slice, const slice_stream *before);
void handle_reset(checker *self, checked_slice *slice, const event *reset,
                  const slice_stream *before);
void handle_halt(checker *self, checked_slice *slice);
void handle_load(checker *self, checked_slice *slice, const event *load);

// audit.c
void handle_audit(checker *self, checked_slice *slice, const event *contents);
void handle_stored(checker *self, checked_slice *slice, const event *stored);

// verdict.c. The first verdict stands.
__attribute__((format(printf, 3, 4))) void decide(checker *self, run_verdict verdict,
                                                  const char *format, ...);
void decide_diverged(checker *self, checked_slice *blamed);
void decide_if_first(checker *self);
void decide_among_divergences(checker *self);
void decide_if_held_too_long(checker *self);

#endif
