#include "harness/events/event_syntax.h"

const char *const event_keywords[EVENT_KINDS] = {
    [EVENT_BEGIN] = "begin",     [EVENT_ISSUE] = "issue",     [EVENT_START] = "start",
    [EVENT_DONE] = "done",       [EVENT_HOST] = "host",       [EVENT_HALT] = "halt",
    [EVENT_ERROR] = "error",     [EVENT_END] = "end",         [EVENT_RESET] = "reset",
    [EVENT_STALL] = "stall",     [EVENT_LOAD] = "load",       [EVENT_STORED] = "stored",
    [EVENT_OBSERVE] = "observe", [EVENT_MATCHED] = "matched",
};

value_spelling spelling_of(const isa_space *space) {
    if (space->format == VALUE_SCALE)
        return SPELL_SCALE;
    if (space->element_bytes == sizeof(int64_t))
        return SPELL_DECIMAL;
    return space->element_bytes == 1 ? SPELL_BYTES : SPELL_WORDS;
}

bool takes_one_value_a_line(const isa_space *space) {
    return space->element_bytes == sizeof(int64_t) || space->owner == OWNER_INSTRUCTION;
}
