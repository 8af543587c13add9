// What came of a run. docs/reference/results.md describes each field; result_json.c has the tables
// that turn it into JSON and back.
#ifndef HARNESS_RESULT_RUN_RESULT_H
#define HARNESS_RESULT_RUN_RESULT_H

#include "harness/result/rtl_divergence.h"
#include "harness/support/string_list.h"

// Zero is no pass.
typedef enum {
    VERDICT_ERROR,
    VERDICT_INCOMPLETE,
    VERDICT_UNSUPPORTED,
    VERDICT_ILLEGAL,
    VERDICT_DIVERGED,
    VERDICT_SUBMITTED,
    VERDICT_PASS,
    VERDICT_COUNT
} run_verdict;

extern const char *const verdict_words[];

typedef struct {
    uint64_t slice, index, pc;
    char *rule;
} program_fault;

// It owns all that it points to, which comes from malloc.
typedef struct {
    uint64_t schema;
    run_verdict verdict;
    char *isa, *case_name;
    json_t *config; // As config_to_json gives it.
    json_t *design; // The design's identity, which harness/design writes and reads.
    uint64_t retired, cycles, out_of_order, audited;
    uint64_t rewrites, excused, dropped, quiet_cycles;
    named_counts compared;
    string_list unseen;
    string_list unseen_notable; // Of those, the ones that a probe is expected to see.
    char *instance;             // The design's place in the simulation's hierarchy.
    char *message, *trace;
    program_fault *fault;       // For ILLEGAL and UNSUPPORTED.
    rtl_divergence *divergence; // For DIVERGED, and only then.
    bool build_failed;
    bool shrunk;
    bool halted;    // Set only for a run that was asked to go on to its end.
    json_t *others; // Keys that a command or an observer has added; see result_attach.
} run_result;

extern const record_layout result_layout;

run_result *result_new(run_verdict verdict, const test_case *source); // `source` may be NULL.
run_result *result_of_failure(const failure *why);
// For ILLEGAL and UNSUPPORTED.
void result_fault(run_result *result, unsigned slice, uint64_t index, uint32_t pc,
                  const char *rule);
// Replaces the message.
__attribute__((format(printf, 2, 3))) void result_explain(run_result *result, const char *format,
                                                          ...);
void result_set_trace(run_result *result, const char *path); // NULL for none.
// Adds a key to the result's JSON, and takes the reference to `value`.
void result_attach(run_result *result, const char *key, json_t *value);
run_result *result_copy(const run_result *result);
void result_free(run_result *result);

int result_status(const run_result *result); // The exit code.

json_t *result_to_json(const run_result *result);
run_result *result_from_json(const json_t *object, failure *why); // `why` gets just the cause.
// Takes the reference to a child process's reply. For NULL, the error that `why` holds.
run_result *result_from_reply(json_t *reply, failure *why);
json_t *result_into_json(run_result *result); // Frees the result.

#endif
