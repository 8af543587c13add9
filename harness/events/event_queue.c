#include "harness/events/event_queue.h"

#include <stdlib.h>
#include <string.h>

#include "sim/support/alloc.h"

static size_t data_size(const isa *set, const event *next) {
    switch (next->kind) {
    case EVENT_ISSUE:
        return set->instruction_words * sizeof(uint32_t);
    case EVENT_HOST:
        return sizeof(uint32_t);
    case EVENT_ERROR:
    case EVENT_END:
        return next->count;
    default:
        return (size_t)next->count * set->spaces[next->space].element_bytes;
    }
}

void event_queue_push(event_queue *queue, const isa *set, const event *next, uint64_t sequence) {
    if (queue->first > queue->end / 2) {
        queue->end -= queue->first;
        memmove(queue->items, queue->items + queue->first, queue->end * sizeof *queue->items);
        queue->first = 0;
    }
    queue->items =
        reserve_array(queue->items, &queue->capacity, queue->end + 1, sizeof *queue->items);
    queued_event *copy = &queue->items[queue->end++];
    *copy = (queued_event){*next, sequence};
    if (next->data) {
        size_t size = data_size(set, next);
        copy->event.data = memcpy(allocate_zeroed(size + 1, 1), next->data, size);
    }
}

void event_queue_pop(event_queue *queue) {
    free((void *)queue->items[queue->first++].event.data);
}

void event_queue_free(event_queue *queue) {
    while (!event_queue_is_empty(queue))
        event_queue_pop(queue);
    free(queue->items);
    *queue = (event_queue){0};
}
