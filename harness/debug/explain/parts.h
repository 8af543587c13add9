// The parts of an explanation.
#ifndef HARNESS_DEBUG_EXPLAIN_PARTS_H
#define HARNESS_DEBUG_EXPLAIN_PARTS_H

#include "harness/trace/trace.h"

// ---- The wrong elements ----

typedef struct {
    uint64_t row, column, address, expected, actual;
    bool is_placed, has_expected, has_actual; // A stray write has no expected value.
} wrong_element;

typedef struct {
    wrong_element *items;
    size_t count;
    bool is_complete; // A long list is cut short.
    unsigned space_id;
    const isa_space *space;
    uint64_t rows, columns;  // Of the tile; 0 if there is none.
    const char *column_name; // What the design calls a column, or NULL.
    uint64_t lanes;          // 0 if the design has none.
} wrong_elements;

// Empty if the result names no space. The caller frees `items`.
wrong_elements wrong_elements_of(const isa *set, const run_result *result);

// The tile as lines: '.' is right, 'X' wrong, 'o' not written, '?' not listed.
string_list tile_map(const wrong_elements *wrong);

typedef struct {
    char *name, *text;
} error_pattern;

typedef LIST_OF(error_pattern) error_patterns;

error_patterns tile_patterns(const wrong_elements *wrong); // What they have in common.

// ---- What the blamed instruction read, and where each element of that came from ----

// Other writers are the indexes of instructions.
#define WRITER_NONE UINT64_MAX
#define WRITER_HOST (UINT64_MAX - 1)

enum { OPERAND_AGES = 4, MOST_WRITERS = 64 };

typedef struct {
    uint64_t address, writer;
    uint64_t values[OPERAND_AGES]; // After that write, before it, before the one before that...
    uint8_t space;
} operand;

typedef struct {
    const trace *recorded;
    unsigned slice;
    uint64_t index;
    instruction reader;
    operand *items; // Each once, by space and then address.
    size_t count, capacity;
} operand_list;

// False if no instruction is blamed or the model does not get there. The caller frees `items`.
bool operands_find(const trace *recorded, operand_list *found);

// An instruction, the host or the first contents, as the source of some operands in one space.
typedef struct {
    uint64_t writer;
    named_instruction instruction;
    named_element first;
    char *source; // "instruction", "host" or "initial"
    uint64_t elements;
    // Signed cycles from when the writer was done to when the reader started, if the trace's window
    // holds both. A unit may start long before it reads.
    optional_number slack;
    bool overtaken;               // The reader wrote a result before the writer was done.
    optional_number explains, of; // Of the wrong values, if it were stale.
} operand_writer;

typedef LIST_OF(operand_writer) operand_writers;

// How long after its done a write may still be on its way into an array.
uint32_t operands_settle_cycles(const operand_list *operands);

// The latest writer first.
operand_writers operands_describe(const operand_list *operands);

// The one of `writers` that, had its write come too late, explains the RTL's wrong values; or NULL.
operand_writer *operands_find_stale(const operand_list *operands, const operand_writers *writers,
                                    const wrong_elements *wrong);

// ---- The units against the cycles around the divergence ----

// An axis, then a line for each instruction: '.' is waiting, '=' running and 'X' the divergence.
string_list unit_chart(const isa *set, const rtl_divergence *divergence);

#endif
