#include "harness/events/protocol.h"

#include <string.h>

enum { STAGE_ISSUED, STAGE_STARTED, STAGE_DONE };

// Each of these returns the rule that the event breaks, or NULL once it has followed it.

static const char *follow_issue(slice_stream *stream, const event *issue) {
    if (stream->state == SLICE_NOT_BEGUN || stream->state == SLICE_IN_RESET)
        return "issue-before-begin: an instruction was issued with no begin before it";
    if (issue->index != stream->issued)
        return "issue-index: an issue does not carry the next index";
    if (!stream->in_flight)
        stream->stages.size = 0;
    *(uint8_t *)buffer_extend(&stream->stages, 1) = STAGE_ISSUED;
    stream->issued++;
    stream->in_flight++;
    stream->has_offer &= stream->queued > 0;
    stream->queued -= stream->queued > 0;
    return NULL;
}

// A design that always has something in flight would otherwise cost a byte for each instruction.
static void forget_done_stages(byte_buffer *stages) {
    size_t done = 0;
    while (done < stages->size && stages->bytes[done] == STAGE_DONE)
        done++;
    stages->size -= done;
    memmove(stages->bytes, stages->bytes + done, stages->size);
}

static const char *follow_start_or_done(slice_stream *stream, const event *next) {
    enum { FORGET_EVERY = 4096 };
    uint64_t age = stream->issued - next->index;
    uint8_t *stage = next->index < stream->issued && age <= stream->stages.size
                         ? &stream->stages.bytes[stream->stages.size - age]
                         : NULL;
    if (!stage || *stage == STAGE_DONE)
        return "not-in-flight: a start or done names no instruction in flight";
    if (next->kind == EVENT_START) {
        if (*stage == STAGE_STARTED)
            return "started-twice: an instruction started twice";
        *stage = STAGE_STARTED;
        return NULL;
    }
    *stage = STAGE_DONE;
    stream->in_flight--;
    stream->has_backpressure = false;
    if (next->index % FORGET_EVERY == 0)
        forget_done_stages(&stream->stages);
    return NULL;
}

static void follow_begin(slice_stream *stream) {
    if (stream->state == SLICE_RUNNING)
        return; // A chained program.
    stream->state = SLICE_RUNNING;
    stream->runs_begun++;
    stream->issued_before_run = stream->issued;
}

static const char *follow_reset(const event_protocol *self, slice_stream *stream,
                                const event *reset) {
    if (stream->state != SLICE_RUNNING)
        return NULL;
    if (!self->is_passive && !self->is_window && stream->runs_begun >= self->source->run_count)
        return "there is a reset, but the case has no further run";
    if (reset->count && !self->is_window && reset->index != stream_unfinished(stream))
        return "the reset's count is not that of the unfinished instructions";
    stream->state = SLICE_IN_RESET;
    stream->in_flight = stream->queued = stream->stages.size = 0;
    stream->has_offer = stream->has_backpressure = false;
    return NULL;
}

static const char *follow_host_write(const event_protocol *self, slice_stream *stream,
                                     const event *write) {
    if (self->is_passive || self->is_window)
        return NULL;
    const case_slice *given = &self->source->slices[write->slice];
    while (stream->next_host_write < given->host_write_count) {
        const lockstep_host_write *next = &given->host_writes[stream->next_host_write++];
        if (next->address == write->address &&
            memcmp(&next->value, write->data, sizeof next->value) == 0)
            return NULL;
    }
    return "the case has no such host write, or has it in another order";
}

// The events that only the testbench, the probes' set-up or a trace can be behind.
static const char *follow_setting(const event_protocol *self, slice_stream *stream,
                                  const event *next) {
    switch (next->kind) {
    case EVENT_RESET:
        return follow_reset(self, stream, next);
    case EVENT_HOST:
        return follow_host_write(self, stream, next);
    case EVENT_MATCHED:
        return self->is_window ? NULL : "only a trace may say 'matched'";
    case EVENT_LOAD:
        return self->is_window || stream->state == SLICE_IN_RESET ||
                       !stream_has_issued_in_run(stream)
                   ? NULL
                   : "a 'load' comes after the run's first issue";
    case EVENT_OBSERVE:
        return self->is_window || !stream->issued ? NULL : "an 'observe' comes after an issue";
    case EVENT_OFFER:
    case EVENT_WITHDRAW:
    case EVENT_SEND:
        stream->reports_offers = true;
        stream->has_offer = next->kind == EVENT_OFFER;
        stream->queued += next->kind == EVENT_SEND;
        return NULL;
    case EVENT_BACKPRESSURE:
        stream->has_backpressure = true;
        return NULL;
    default:
        return NULL;
    }
}

protocol_outcome protocol_admit(event_protocol *self, const event *next, const char **rule) {
    slice_stream *stream = &self->slices[next->slice];
    *rule = NULL;
    switch (next->kind) {
    case EVENT_WRITE:
        break;
    case EVENT_BEGIN:
        follow_begin(stream);
        break;
    case EVENT_ISSUE:
        *rule = follow_issue(stream, next);
        break;
    case EVENT_START:
    case EVENT_DONE:
        *rule = follow_start_or_done(stream, next);
        break;
    case EVENT_HALT:
        if (stream->state == SLICE_RUNNING)
            stream->state = SLICE_HALTED;
        break;
    default:
        *rule = follow_setting(self, stream, next);
        return *rule ? PROTOCOL_REFUSED : PROTOCOL_KEPT;
    }
    return *rule ? PROTOCOL_BROKEN : PROTOCOL_KEPT;
}

void protocol_resume(event_protocol *self, unsigned slice, uint64_t index) {
    follow_begin(&self->slices[slice]);
    self->slices[slice].issued = index;
}

void protocol_free(event_protocol *self) {
    for (unsigned slice = 0; slice < ISA_MAX_SLICES; slice++)
        buffer_free(&self->slices[slice].stages);
}
