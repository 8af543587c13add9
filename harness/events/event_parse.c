// One line of an event log.
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "harness/events/event_syntax.h"
#include "harness/support/bytes.h"

const char *const event_keywords[LOGGED_EVENT_KINDS] = {
    [EVENT_BEGIN] = "begin",     [EVENT_ISSUE] = "issue",
    [EVENT_START] = "start",     [EVENT_DONE] = "done",
    [EVENT_HOST] = "host",       [EVENT_HALT] = "halt",
    [EVENT_ERROR] = "error",     [EVENT_END] = "end",
    [EVENT_RESET] = "reset",     [EVENT_STALL] = "stall",
    [EVENT_LOAD] = "load",       [EVENT_STORED] = "stored",
    [EVENT_OBSERVE] = "observe", [EVENT_MATCHED] = "matched",
    [EVENT_OFFER] = "offer",     [EVENT_WITHDRAW] = "withdraw",
    [EVENT_SEND] = "send",       [EVENT_BACKPRESSURE] = "backpressure",
    [EVENT_BEAT] = "beat",
};

bool is_plain_unit_name(const char *name) {
    bool is_hex = true;
    for (; isalpha((unsigned char)*name); name++)
        is_hex &= hex_digit_value(*name) >= 0;
    return !*name && !is_hex;
}

typedef struct {
    char *rest; // Starts at a field, or is empty.
    const isa *set;
    event *parsed;
    byte_buffer *values;
    failure *why;
} parser;

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

// NULL, with the failure recorded, if the line has no more fields.
static const char *take_field(parser *in, const char *what) {
    char *field = in->rest;
    if (!*field) {
        fail(in->why, "the %s is missing", what);
        return NULL;
    }
    while (*in->rest && !is_blank(*in->rest))
        in->rest++;
    while (is_blank(*in->rest))
        *in->rest++ = 0;
    return field;
}

static bool take_decimal(parser *in, const char *what, uint64_t most, uint64_t *value) {
    const char *field = take_field(in, what);
    *value = 0;
    for (const char *at = field; at && *at; at++)
        if (*at < '0' || *at > '9' || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *at - '0', value) || *value > most)
            return fail(in->why, "the %s is '%.40s', not a decimal number from 0 to %" PRIu64, what,
                        field, most);
    return field != NULL;
}

static bool take_u32(parser *in, const char *what, uint32_t *value) {
    uint64_t number;
    bool is_good = take_decimal(in, what, UINT32_MAX, &number);
    *value = (uint32_t)number;
    return is_good;
}

static bool take_one_of(parser *in, const char *what, unsigned count, uint8_t *value) {
    uint64_t number;
    bool is_good = take_decimal(in, what, count - 1, &number);
    *value = (uint8_t)number;
    return is_good;
}

static bool take_index(parser *in) {
    return take_decimal(in, "index", UINT64_MAX, &in->parsed->index);
}

static bool take_unit(parser *in) {
    return take_one_of(in, "unit", in->set->unit_count, &in->parsed->unit);
}

static bool take_hex_word(parser *in, size_t size) {
    const char *field = take_field(in, "value");
    uint64_t value = 0;
    for (size_t i = 0; field && field[i]; i++) {
        int digit = hex_digit_value(field[i]);
        if (digit < 0 || i == 2 * size)
            return fail(in->why, "'%.40s' is not a hex value of up to %zu digits", field, 2 * size);
        value = value << 4 | (unsigned)digit;
    }
    buffer_append(in->values, &value, size);
    return field != NULL;
}

static bool take_hex_bytes(parser *in) {
    const char *field = take_field(in, "value");
    for (const char *at = field; at && *at; at += 2) {
        int high = hex_digit_value(at[0]), low = hex_digit_value(at[1]);
        if (high < 0 || low < 0)
            return fail(in->why, "'%.40s' is not bytes of two hex digits each", field);
        *(uint8_t *)buffer_extend(in->values, 1) = (uint8_t)(high << 4 | low);
    }
    return field != NULL;
}

static bool take_signed(parser *in) {
    bool is_negative = *in->rest == '-' && !is_blank(in->rest[1]);
    in->rest += is_negative;
    uint64_t value;
    if (!take_decimal(in, "value", (uint64_t)INT64_MAX + is_negative, &value))
        return false;
    value = is_negative ? -value : value;
    buffer_append(in->values, &value, sizeof value);
    return true;
}

static bool take_value(parser *in, const isa_space *space) {
    switch (spelling_of(space)) {
    case SPELL_BYTES:
        return take_hex_bytes(in);
    case SPELL_WORDS:
        return take_hex_word(in, space->element_bytes);
    case SPELL_DECIMAL:
        return take_signed(in);
    default:
        return take_hex_word(in, sizeof(uint32_t)) && take_hex_bytes(in) &&
               (in->values->size == space->element_bytes ||
                fail(in->why, "a scale needs four offsets of two hex digits each"));
    }
}

static bool take_other_unit(parser *in) {
    if (*in->rest == '@') {
        in->rest++;
        return take_unit(in);
    }
    for (uint8_t unit = 0; *in->rest && unit < in->set->unit_count; unit++) {
        if (strcasecmp(in->rest, in->set->unit_names[unit]) == 0) {
            in->parsed->unit = unit;
            in->rest += strlen(in->rest);
        }
    }
    return true;
}

static bool is_at_value(const parser *in) {
    return *in->rest && *in->rest != '@' && !is_plain_unit_name(in->rest);
}

// A negative value may be given in just its space's bits.
static void extend_signs(byte_buffer *values, const isa_space *space) {
    for (size_t at = 0; at < values->size; at += space->element_bytes) {
        uint64_t value = 0;
        memcpy(&value, values->bytes + at, space->element_bytes);
        if (value >> (space->value_bits - 1) == 1)
            value |= UINT64_MAX << space->value_bits;
        memcpy(values->bytes + at, &value, space->element_bytes);
    }
}

static bool take_values(parser *in, const isa_space *space) {
    bool may_repeat = spelling_of(space) == SPELL_WORDS && !takes_one_value_a_line(space);
    do {
        if (!take_value(in, space))
            return false;
    } while (may_repeat && is_at_value(in));
    in->parsed->count = (uint32_t)(in->values->size / space->element_bytes);
    if (space->format == VALUE_SIGNED && spelling_of(space) != SPELL_DECIMAL &&
        space->value_bits < 8 * space->element_bytes)
        extend_signs(in->values, space);
    return true;
}

static bool take_owner(parser *in, const isa_space *space) {
    if (space->owner == OWNER_FIXED_UNIT)
        in->parsed->unit = space->fixed_unit;
    return space->owner == OWNER_FIXED_UNIT ||
           (space->owner == OWNER_UNIT ? take_unit(in) : take_index(in));
}

static bool take_address(parser *in, const isa_space *space) {
    if (!space->has_rows)
        return take_decimal(in, "address", INT64_MAX, &in->parsed->address);
    uint32_t row, column;
    if (!take_u32(in, "row", &row) || !take_u32(in, "address", &column))
        return false;
    in->parsed->address = effects_address(row, column);
    return true;
}

static bool find_space(parser *in, const char *name) {
    for (uint8_t space = 0; space < in->set->space_count; space++) {
        in->parsed->space = space;
        if (strcasecmp(name, in->set->spaces[space].event_name) == 0)
            return true;
    }
    return false;
}

static bool take_space(parser *in) {
    const char *name = take_field(in, "space");
    return name &&
           (find_space(in, name) || fail(in->why, "%s has no space '%.40s'", in->set->name, name));
}

// The rest of a line about a run of elements, once its space is known.
static bool take_elements(parser *in) {
    event *parsed = in->parsed;
    const isa_space *space = &in->set->spaces[parsed->space];
    bool has_owner = parsed->kind == EVENT_WRITE || parsed->kind == EVENT_MATCHED;
    if ((has_owner && !take_owner(in, space)) || !take_address(in, space) ||
        !(parsed->kind == EVENT_MATCHED ? take_u32(in, "count", &parsed->count)
                                        : take_values(in, space)) ||
        (has_owner && space->owner == OWNER_FIXED_UNIT && !take_other_unit(in)))
        return false;
    return parsed->address + parsed->count > parsed->address ||
           fail(in->why, "the elements are none, or run past the last address");
}

static bool take_instruction(parser *in) {
    bool is_good = take_index(in) && take_u32(in, "pc", &in->parsed->pc);
    for (unsigned word = 0; is_good && word < in->set->instruction_words; word++)
        is_good = *in->rest ? take_hex_word(in, sizeof(uint32_t))
                            : fail(in->why, "the instruction has %u words, but %s needs %u", word,
                                   in->set->name, in->set->instruction_words);
    return is_good;
}

static bool take_host_write(parser *in) {
    if (in->set->host_space == ISA_NO_SPACE)
        return fail(in->why, "%s has no host writes", in->set->name);
    in->parsed->count = 1;
    return take_decimal(in, "address", INT64_MAX, &in->parsed->address) &&
           take_hex_word(in, sizeof(uint32_t));
}

static bool take_observed_spaces(parser *in) {
    bool is_good = take_u32(in, "settle time", &in->parsed->count);
    while (is_good && *in->rest && (is_good = take_space(in)))
        in->parsed->address |= 1u << in->parsed->space;
    in->parsed->space = 0;
    return is_good;
}

static void take_quoted_text(parser *in) {
    char *close = strrchr(in->rest, '"');
    if (*in->rest == '"' && close > in->rest) {
        in->parsed->count = (uint32_t)(close - in->rest - 1);
        buffer_append(in->values, in->rest + 1, in->parsed->count);
        in->rest = close + 1 + strspn(close + 1, " \t");
    }
    buffer_append(in->values, "", 1);
}

static bool take_operands(parser *in) {
    switch (in->parsed->kind) {
    case EVENT_ISSUE:
        return take_instruction(in);
    case EVENT_START:
        return take_index(in) && take_unit(in);
    case EVENT_DONE:
        return take_index(in);
    case EVENT_WRITE:
        return take_elements(in);
    case EVENT_LOAD:
    case EVENT_STORED:
    case EVENT_MATCHED:
        return take_space(in) && take_elements(in);
    case EVENT_HOST:
        return take_host_write(in);
    case EVENT_OBSERVE:
        return take_observed_spaces(in);
    case EVENT_RESET:
        in->parsed->count = *in->rest != 0;
        return !*in->rest || take_decimal(in, "count", INT64_MAX, &in->parsed->index);
    case EVENT_BEAT:
        return take_unit(in) && take_u32(in, "size", &in->parsed->count);
    case EVENT_ERROR:
    case EVENT_END:
        take_quoted_text(in);
        return true;
    default:
        return true;
    }
}

static bool take_kind(parser *in) {
    const char *name = take_field(in, "event");
    in->parsed->kind = EVENT_WRITE;
    if (!name || find_space(in, name))
        return name != NULL;
    in->parsed->space = 0;
    for (unsigned kind = 0; kind < LOGGED_EVENT_KINDS; kind++) {
        in->parsed->kind = (uint8_t)kind;
        if (event_keywords[kind] && strcasecmp(name, event_keywords[kind]) == 0)
            return true;
    }
    return fail(in->why, "%s has no event '%.40s'", in->set->name, name);
}

bool event_parse(char *line, const isa *set, unsigned slice_count, event *parsed,
                 byte_buffer *values, failure *why) {
    parser in = {line, set, parsed, values, why};
    *parsed = (event){0};
    values->size = 0;
    if (!take_decimal(&in, "cycle", INT64_MAX, &parsed->cycle) ||
        !take_one_of(&in, "slice", slice_count, &parsed->slice) || !take_kind(&in) ||
        !take_operands(&in))
        return false;
    parsed->data = values->size ? values->bytes : NULL;
    return !*in.rest || fail(why, "unexpected '%.40s' after the event", in.rest);
}
