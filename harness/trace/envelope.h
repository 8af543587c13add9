// The outside of a trace file: magic, version, one zlib stream and a checksum.
#ifndef HARNESS_TRACE_ENVELOPE_H
#define HARNESS_TRACE_ENVELOPE_H

#define ZLIB_CONST
#include <zlib.h>

#include "harness/support/failure.h"
#include "sim/support/alloc.h"

// The body is streamed, so neither side holds all of it uncompressed.
typedef struct {
    z_stream stream;
    byte_buffer file;
    uint64_t body_bytes;
} envelope;

// Version 2 adds a block of port timing. A trace that has none stays readable by every release.
enum { TRACE_FIRST_VERSION = 1, TRACE_TIMED_VERSION = 2 };

void envelope_create(envelope *out, uint32_t version);
void envelope_put(envelope *out, const void *bytes, size_t size);
// Frees the envelope. In all of these, `why` gets just the cause.
bool envelope_seal(envelope *out, byte_buffer *file, failure *why);

#define ENVELOPE_MOST_BYTES (1ull << 31) // Of the file, and of its body.

// `file` must outlive the envelope, which needs envelope_close only if this succeeds.
bool envelope_open(envelope *in, const byte_buffer *file, failure *why);
bool envelope_take(envelope *in, void *bytes, size_t size, failure *why);
bool envelope_is_used_up(envelope *in, failure *why);
void envelope_close(envelope *in);

#endif
