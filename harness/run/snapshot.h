// A paused copy of this process, made by fork, that can be woken once to answer a question.
#ifndef HARNESS_RUN_SNAPSHOT_H
#define HARNESS_RUN_SNAPSHOT_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

// Zero is a valid value: no snapshot.
typedef struct {
    pid_t process;
    int socket;
} snapshot;

// Returns false at once in the caller. Returns true in the copy, when it is woken, with `question`
// filled in; the copy must end with snapshot_answer.
bool snapshot_take(snapshot *taken, void *question, size_t size);
_Noreturn void snapshot_answer(const snapshot *self, const json_t *answer);

// Wakes the copy and waits for its answer; NULL if it gives none. This uses the snapshot up.
json_t *snapshot_ask(snapshot *taken, const void *question, size_t size);
void snapshot_discard(snapshot *taken);

#endif
