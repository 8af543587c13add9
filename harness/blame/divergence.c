// Describes the first divergence.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/blame/culprit.h"

// Row-major order decides where rows overlap, so the last row that holds the address has it.
static bool place_in_tile(const tile_shape *tile, uint64_t address, uint64_t *row,
                          uint64_t *column) {
    if (address < tile->address || !tile->rows || !tile->columns)
        return false;
    uint64_t offset = address - tile->address, step = larger(tile->column_stride, 1);
    *row = tile->row_stride ? smaller(offset / tile->row_stride, tile->rows - 1) : tile->rows - 1;
    for (;; --*row) {
        uint64_t within = offset - *row * tile->row_stride;
        *column = within / step;
        if (*column < tile->columns && within % step == 0)
            return true;
        if (!*row || !tile->row_stride || *column >= tile->columns)
            return false;
    }
}

typedef struct {
    const isa_space *space;
    const blamed_instruction *blamed;
    rtl_divergence *out;
} element_list;

static void list_element(const element_list *list, uint64_t address, const uint64_t *expected,
                         const uint64_t *actual) {
    rtl_divergence *out = list->out;
    out->differing = known_number(out->differing.value + 1);
    if (out->elements.count == MOST_LISTED_ELEMENTS)
        return;
    differing_element *element = LIST_ADD(&out->elements);
    *element = (differing_element){.address = address,
                                   .expected = hex_of(list->space, expected),
                                   .actual = hex_of(list->space, actual)};
    uint64_t row, column;
    if (list->blamed->has_tile && place_in_tile(&list->blamed->tile, address, &row, &column)) {
        element->row = known_number(row);
        element->column = known_number(column);
    }
}

// Returns how many elements the instruction writes in the space.
static uint64_t list_wrong_writes(const element_list *list, const rob_entry *entry,
                                  unsigned space) {
    const expected_writes *expected = &entry->expected;
    uint64_t written = 0;
    for (const write_span *span = expected->spans;
         span && span < expected->spans + expected->span_count; span++) {
        for (span_part element = {span, 0, 1}; span->space == space && element.first < span->count;
             element.first++, written++) {
            unsigned mark = *part_marks(expected, element);
            bool has_actual = mark & (MARK_WRONG | MARK_OVERWRITTEN);
            if (mark & MARK_RIGHT || (!has_actual && !entry->is_done))
                continue;
            uint64_t wanted = expected_value(expected, element);
            uint64_t actual = has_actual ? actual_value(expected, element) : 0;
            list_element(list, span->address + element.first, &wanted, has_actual ? &actual : NULL);
        }
    }
    return written;
}

static void list_strays(const element_list *list, const rob_entry *entry, unsigned space) {
    for (const logged_write *write = entry->writes;
         write && write < entry->writes + entry->write_count; write++) {
        if (write->role != WRITE_WAS_STRAY || write->space != space ||
            expected_find(&entry->expected, space, write->address, 1).count)
            continue;
        uint64_t actual = element_value(entry->logged_values.bytes + write->data_offset,
                                        list->space->element_bytes);
        list_element(list, write->address, NULL, &actual);
    }
}

static void describe_elements(const checker *self, const blamed_instruction *blamed,
                              const rob_entry *entry, rtl_divergence *out) {
    const checked_slice *slice = self->blamed;
    const mismatch *found = &slice->divergence.what;
    element_list list = {&self->isa->spaces[found->space], blamed, out};
    if (found->kind == DIVERGENCE_STORAGE) {
        for (const corrupt_element *bad = slice->corrupt;
             bad < slice->corrupt + slice->corrupt_count; bad++)
            if (bad->space == found->space)
                list_element(&list, bad->address, &bad->expected, &bad->actual);
    } else if (entry) {
        out->written = known_number(list_wrong_writes(&list, entry, found->space));
        list_strays(&list, entry, found->space);
    }
    if (!out->elements.count)
        list_element(&list, found->address, found->has_expected ? &found->expected : NULL,
                     found->has_actual ? &found->actual : NULL);
    if (!blamed->has_tile)
        return;
    out->tile = allocate_zeroed(1, sizeof *out->tile);
    *out->tile = (tile_place){.rows = blamed->tile.rows, .columns = blamed->tile.columns};
    uint64_t row, column;
    if (place_in_tile(&blamed->tile, found->address, &row, &column)) {
        out->tile->row = known_number(row);
        out->tile->column = known_number(column);
    }
}

// The listed element that makes the divergence a write to the wrong address: where a stray value
// should have gone, or where a value that is not in its place went. Failing one with that very
// value, any missing write will do for a stray one.
static const differing_element *find_counterpart(const rtl_divergence *out) {
    const differing_element *first_missing = NULL;
    for (size_t i = 0; i < out->elements.count; i++) {
        const differing_element *each = &out->elements.items[i];
        if (out->kind == DIVERGENCE_VALUE && !each->expected.digits &&
            each->actual.bits == out->expected.bits)
            return each;
        if (out->kind != DIVERGENCE_STRAY || each->actual.digits)
            continue;
        if (each->expected.bits == out->actual.bits)
            return each;
        first_missing = first_missing ? first_missing : each;
    }
    return first_missing;
}

static void append_place(byte_buffer *text, const named_element *element) {
    const char *name, *separator = "";
    json_t *coordinate;
    buffer_print(text, "%s", element->space);
    json_object_foreach(element->location, name, coordinate) {
        if (!json_is_integer(coordinate))
            continue;
        buffer_print(text, "%s %s %lld", separator, name, json_integer_value(coordinate));
        separator = ",";
    }
}

static bool describe_wrong_address(const checker *self, rtl_divergence *out) {
    const differing_element *other = find_counterpart(out);
    if (!other)
        return false;
    const mismatch *found = &self->blamed->divergence.what;
    bool is_stray = out->kind == DIVERGENCE_STRAY;
    out->missing = allocate_zeroed(1, sizeof *out->missing);
    out->missing->element =
        name_element(self->source, found->space, is_stray ? other->address : found->address);
    out->missing->expected = is_stray ? other->expected : out->expected;
    out->stray = allocate_zeroed(1, sizeof *out->stray);
    *out->stray =
        name_element(self->source, found->space, is_stray ? found->address : other->address);
    byte_buffer text = {0};
    buffer_print(&text, "it wrote to the wrong address: a stray write to ");
    append_place(&text, out->stray);
    buffer_print(&text, ", and none to ");
    append_place(&text, &out->missing->element);
    buffer_append(&text, "", 1);
    out->detail = (char *)text.bytes;
    return true;
}

static char *words_as_name(const char *text) {
    enum { LONGEST_NAME = 64 };
    char *name = allocate_zeroed(LONGEST_NAME + 1, 1);
    size_t length = 0;
    // Numbers are left out, since they may differ from run to run.
    for (; *text && length < LONGEST_NAME; text++) {
        bool is_number = isdigit((unsigned char)*text);
        while (is_number && isalnum((unsigned char)text[1]))
            text++;
        if (!is_number && (isalpha((unsigned char)*text) || *text == '_'))
            name[length++] = (char)tolower((unsigned char)*text);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    if (length && name[length - 1] == '-')
        name[length - 1] = 0;
    return name;
}

// A text may start with "rule-name: " or with "FILE:LINE: ".
static void describe_rule(const char *text, rtl_divergence *out) {
    const char *end = strstr(text, ": "), *number = end;
    size_t length = end ? (size_t)(end - text) : 0;
    bool is_name = length && strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == length;
    while (number && number > text && isdigit((unsigned char)number[-1]))
        number--;
    out->detail = copy_string(is_name ? end + 2 : text);
    if (is_name || (number != end && number > text && number[-1] == ':')) {
        const char *slash = memrchr(text, '/', length), *first = slash ? slash + 1 : text;
        out->rule = format_string("%.*s", (int)(end - first), first);
    } else {
        out->rule = words_as_name(text);
    }
}

static char *describe_detail(const mismatch *found) {
    if (found->detail)
        return copy_string(found->detail);
    switch (found->kind) {
    case DIVERGENCE_ORDER:
        return format_string("its write landed first, and the older instruction %" PRIu64
                             " then wrote over it",
                             found->older_index);
    case DIVERGENCE_STRAY:
        return copy_string("its unit wrote a location that no instruction there should write");
    case DIVERGENCE_MISSING:
        return copy_string("it completed without this write");
    case DIVERGENCE_STORAGE:
        return copy_string("every reported write was right, but the array holds something else");
    default:
        return copy_string("it wrote the right location with the wrong bits");
    }
}

rtl_divergence *describe_divergence(const checker *self) {
    static const isa_space control_word = {.value_bits = 32, .format = VALUE_INTEGER};
    const checked_slice *slice = self->blamed;
    const mismatch *found = &slice->divergence.what;
    uint64_t index = slice->divergence.index;
    blamed_instruction blamed = blame_instruction(self);
    const rob_entry *entry = rob_at(&slice->rob, blamed.index);
    rtl_divergence *out = divergence_new(found->kind, slice->number);
    out->cycle = known_number(found->cycle);
    if (blamed.is_known)
        divergence_blame(out, self->isa, blamed.index, &blamed.instruction);
    else if (index != NO_INDEX)
        out->blamed.index = known_number(index);
    if (blamed.is_known && entry && entry->start_sequence)
        out->unit = copy_string(self->isa->unit_names[entry->timed.unit]);

    const rob_entry *in_flight = index >= slice->head && index < slice->executed ? entry : NULL;
    bool has_space = found->space != ISA_NO_SPACE;
    divergence_compare(out, has_space ? &self->isa->spaces[found->space] : &control_word,
                       found->has_expected ? &found->expected : NULL,
                       found->has_actual ? &found->actual : NULL);
    if (has_space) {
        out->element = name_element(self->source, found->space, found->address);
        describe_elements(self, &blamed, in_flight, out);
    }
    if (found->kind == DIVERGENCE_PROTOCOL)
        describe_rule(found->detail, out);
    else if (found->detail || !describe_wrong_address(self, out))
        out->detail = describe_detail(found);
    divergence_seal(out, self->isa, blamed.is_known ? blamed.instruction.words : NULL);
    if (in_flight && has_space)
        out->modes = blame_modes(self, in_flight);
    if (in_flight && found->kind == DIVERGENCE_VALUE)
        out->culprit = blame_culprit(self, in_flight);
    return out;
}
