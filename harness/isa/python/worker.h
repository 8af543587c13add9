// The Python process that runs a reference; lockstep/channel.py is the other side.
//
// It forks whenever this process does. So a child has its own copy of every model as it stood, and
// a night starts the interpreter only once.
#ifndef HARNESS_ISA_PYTHON_WORKER_H
#define HARNESS_ISA_PYTHON_WORKER_H

#include "harness/support/failure.h"
#include "sim/support/alloc.h"

typedef struct worker worker;

// Only the requests from REQUEST_DESCRIBE on are answered.
typedef enum {
    REQUEST_CREATE,
    REQUEST_DESTROY,
    REQUEST_STORE,
    REQUEST_FORK,
    REQUEST_STDERR,
    REQUEST_DESCRIBE,
    REQUEST_RESET,
    REQUEST_STEP,
    REQUEST_DESCRIBE_WAIT,
    REQUEST_ACCEPTS,
    REQUEST_DATA // Replies to a question that Python put.
} request_kind;

// It lasts as long as the process.
worker *worker_start(const char *reference, failure *why);

// Queues a request, and returns the room for its payload, which is valid until the next call.
void *worker_post(worker *self, request_kind kind, uint64_t model, unsigned slice, size_t size);

// Sends what is queued, and replaces `answer` by what comes back. Returns what went wrong, or NULL.
const char *worker_await(worker *self, byte_buffer *answer);

#endif
