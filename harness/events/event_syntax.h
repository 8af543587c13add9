// What the reader and the writer of event logs agree on. docs/reference/events.md describes the
// format.
#ifndef HARNESS_EVENTS_EVENT_SYNTAX_H
#define HARNESS_EVENTS_EVENT_SYNTAX_H

#include "harness/events/event_log.h"

#define EVENT_LOG_TITLE "# lockstep events "
enum { EVENT_LOG_VERSION = 1 };

// A write has no keyword: its line starts with the name of its space.
extern const char *const event_keywords[LOGGED_EVENT_KINDS];

typedef enum {
    SPELL_BYTES,   // Two hex digits each, with nothing between.
    SPELL_WORDS,   // Hex, with spaces between.
    SPELL_DECIMAL, // Signed.
    SPELL_SCALE    // A hex word, then four bytes.
} value_spelling;

static inline value_spelling spelling_of(const isa_space *space) {
    if (space->format == VALUE_SCALE)
        return SPELL_SCALE;
    if (space->element_bytes == sizeof(int64_t) && space->format == VALUE_SIGNED)
        return SPELL_DECIMAL;
    return space->element_bytes == 1 ? SPELL_BYTES : SPELL_WORDS;
}

static inline bool takes_one_value_a_line(const isa_space *space) {
    return space->element_bytes == sizeof(int64_t) || space->owner == OWNER_INSTRUCTION;
}

// A write from another than its space's usual unit ends in that unit's name, or in "@" and its
// number if the name could be taken for something else.
bool is_plain_unit_name(const char *name);

// Reads one line that is neither blank nor a comment. The event's data lives in `values`.
bool event_parse(char *line, const isa *set, unsigned slice_count, event *parsed,
                 byte_buffer *values, failure *why);

#endif
