// Random programs of the toy set, and the logs that correct hardware might give for them. It shares
// nothing with the checker.
#ifndef HARNESS_CHECKER_TESTS_SCHEDULE_H
#define HARNESS_CHECKER_TESTS_SCHEDULE_H

#include "harness/checker/tests/toy.h"
#include "harness/support/rng.h"
#include "sim/support/alloc.h"

enum { MOST_JOBS = 24, MOST_JOB_WRITES = 6, MOST_LINES = 256, USED_CELLS = 6 };

typedef struct {
    unsigned cell, value;
} cell_write;

// An instruction, with all that the hardware writes for it.
typedef struct {
    unsigned unit, write_count;
    cell_write writes[MOST_JOB_WRITES];
    uint32_t words[TOY_WORDS]; // They may leave out the values that it writes over.
} job;

typedef enum {
    LINE_BEGIN,
    LINE_ISSUE,
    LINE_START,
    LINE_WRITE,
    LINE_DONE,
    LINE_RESET,
    LINE_HALT,
    LINE_END
} line_kind;

// A write's line names only its job's unit.
typedef struct {
    line_kind kind;
    unsigned job, first_write, write_count;
} log_line;

typedef struct {
    job jobs[MOST_JOBS];
    unsigned job_count, first_run_count; // A reset comes between the two, if they differ.
    log_line lines[MOST_LINES];
    unsigned line_count;
} schedule;

// Instructions start as early as they like, and a unit runs any number at once. The only order that
// is kept is that of the writes to one cell.
void schedule_draw(schedule *made, rng *random);
test_case *schedule_case(const schedule *plan);
void schedule_print(const schedule *plan, byte_buffer *log);

#endif
