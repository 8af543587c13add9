// Events kept for later, each with its data and its place in the whole stream.
#ifndef HARNESS_EVENTS_EVENT_QUEUE_H
#define HARNESS_EVENTS_EVENT_QUEUE_H

#include "harness/events/event.h"
#include "harness/isa/isa.h"

typedef struct {
    event event;
    uint64_t sequence;
} queued_event;

// Zero is a valid empty value. The events are items[first] to items[end - 1].
typedef struct {
    queued_event *items;
    size_t first, end, capacity;
} event_queue;

void event_queue_push(event_queue *queue, const isa *set, const event *next, uint64_t sequence);
void event_queue_pop(event_queue *queue);
void event_queue_free(event_queue *queue);

static inline bool event_queue_is_empty(const event_queue *queue) {
    return queue->first == queue->end;
}

#endif
