// Events as text, one a line.
#ifndef HARNESS_EVENTS_EVENT_LOG_H
#define HARNESS_EVENTS_EVENT_LOG_H

#include "harness/events/event.h"
#include "harness/isa/isa.h"
#include "sim/support/alloc.h"

// Gets only events whose slice, unit and space exist. Returning false ends the reading early.
typedef bool (*event_sink)(void *context, const event *next);

// Streams a plain or gzip file. False means a malformed log; a cut-off one just has no EVENT_END.
bool event_log_read(const char *path, const isa *set, unsigned slice_count, event_sink sink,
                    void *context, failure *why);
// The same for a log in memory, which errors call `name`.
bool event_log_parse(const char *name, const byte_buffer *text, const isa *set,
                     unsigned slice_count, event_sink sink, void *context, failure *why);

void event_log_append_header(byte_buffer *text);
void event_log_append(byte_buffer *text, const isa *set, const event *next);

// Compresses if the path ends in .gz. A failed write is reported by close.
typedef struct event_log_writer event_log_writer;
event_log_writer *event_log_open(const char *path, const isa *set, failure *why);
void event_log_write(event_log_writer *writer, const event *next);
bool event_log_close(event_log_writer *writer, failure *why);

#endif
