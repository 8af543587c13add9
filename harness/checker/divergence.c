// Turns the first finding into a result's "divergence".
#include <inttypes.h>

#include "harness/checker/blame.h"
#include "harness/result/value_text.h"
#include "harness/support/json_fields.h"
#include "harness/support/numbers.h"

static const char *const kind_names[] = {
    [FLAW_CONTROL] = "control", [FLAW_ORDER] = "order",       [FLAW_VALUE] = "value",
    [FLAW_STRAY] = "stray",     [FLAW_MISSING] = "missing",   [FLAW_STORAGE] = "storage",
    [FLAW_HANG] = "hang",       [FLAW_PROTOCOL] = "protocol",
};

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
    json_t *elements;
    uint64_t differing;
} element_list;

static void list_element(element_list *list, uint64_t address, const uint64_t *expected,
                         const uint64_t *actual) {
    if (list->differing++ >= MOST_LISTED_ELEMENTS)
        return;
    uint64_t row, column;
    bool placed =
        list->blamed->has_tile && place_in_tile(&list->blamed->tile, address, &row, &column);
    json_array_append_new(list->elements,
                          json_pack("[o?o?Io?o?]", placed ? json_integer((json_int_t)row) : NULL,
                                    placed ? json_integer((json_int_t)column) : NULL,
                                    (json_int_t)address,
                                    expected ? value_as_hex(list->space, *expected) : NULL,
                                    actual ? value_as_hex(list->space, *actual) : NULL));
}

// Returns how many elements the instruction owes in the space.
static uint64_t list_ledger(element_list *list, const rob_entry *entry, unsigned space) {
    const ledger *owed = &entry->ledger;
    uint64_t written = 0;
    for (const ledger_span *span = owed->spans; span < owed->spans + owed->span_count; span++) {
        for (ledger_run run = {span, 0, 1}; span->space == space && run.first < span->count;
             run.first++, written++) {
            unsigned mark = *ledger_marks(owed, run) & MARK_LANDED;
            if (mark == MARK_RIGHT || (!mark && !entry->is_done))
                continue;
            size_t offset = ledger_offset(run);
            uint64_t expected = element_value(owed->expected + offset, span->element_bytes);
            uint64_t actual =
                mark ? element_value(owed->actual.bytes + offset, span->element_bytes) : 0;
            list_element(list, span->address + run.first, &expected, mark ? &actual : NULL);
        }
    }
    return written;
}

static void list_strays(element_list *list, const rob_entry *entry, unsigned space) {
    for (size_t i = 0; i < entry->write_count; i++) {
        const logged_write *write = &entry->writes[i];
        if (!write->is_evidence || write->space != space ||
            ledger_find(&entry->ledger, space, write->address, 1).count)
            continue;
        uint64_t actual =
            element_value(entry->odd_values.bytes + write->data_offset, list->space->element_bytes);
        list_element(list, write->address, NULL, &actual);
    }
}

static void describe_elements(const checker *self, const blamed_instruction *blamed,
                              const rob_entry *entry, json_t *out) {
    const slice_state *slice = self->blamed;
    const flaw *found = &slice->finding.flaw;
    element_list list = {&self->isa->spaces[found->space], blamed, json_array(), 0};
    if (found->kind == FLAW_STORAGE) {
        for (const corrupt_element *bad = slice->corrupt;
             bad < slice->corrupt + slice->corrupt_count; bad++)
            if (bad->space == found->space)
                list_element(&list, bad->address, &bad->expected, &bad->actual);
    } else if (entry) {
        set_number(out, "written", list_ledger(&list, entry, found->space));
        list_strays(&list, entry, found->space);
    }
    if (!list.differing)
        list_element(&list, found->address, found->has_expected ? &found->expected : NULL,
                     found->has_actual ? &found->actual : NULL);
    set_number(out, "differing", list.differing);
    json_object_set_new(out, "elements", list.elements);

    if (!blamed->has_tile)
        return;
    json_t *tile = json_pack("{s:I, s:I, s:n, s:n}", "rows", (json_int_t)blamed->tile.rows,
                             "columns", (json_int_t)blamed->tile.columns, "row", "column");
    uint64_t row, column;
    if (place_in_tile(&blamed->tile, found->address, &row, &column)) {
        set_number(tile, "row", row);
        set_number(tile, "column", column);
    }
    json_object_set_new(out, "tile", tile);
}

static json_t *describe_detail(const flaw *found) {
    if (found->detail)
        return text_to_json(found->detail);
    switch (found->kind) {
    case FLAW_ORDER:
        return json_sprintf("its write landed first, and the older instruction %" PRIu64
                            " then wrote over it",
                            found->older_index);
    case FLAW_STRAY:
        return json_string("its unit wrote a location that no instruction there owed");
    case FLAW_MISSING:
        return json_string("it completed without this write");
    case FLAW_STORAGE:
        return json_string("every reported write was right, but the array holds something else");
    default:
        return json_string("it wrote the right location with the wrong bits");
    }
}

static void describe_blamed(const checker *self, const blamed_instruction *blamed, json_t *out) {
    divergence_set_instruction(out, self->isa, blamed->index, &blamed->instruction);
    const rob_entry *entry = rob_at(&self->blamed->rob, blamed->index);
    if (entry && entry->start_sequence)
        set_text(out, "unit", self->isa->unit_names[entry->timed.unit]);
}

json_t *describe_divergence(const checker *self) {
    static const isa_space control_word = {.value_bits = 32, .format = VALUE_INTEGER};
    const slice_state *slice = self->blamed;
    const flaw *found = &slice->finding.flaw;
    blamed_instruction blamed = blame_instruction(self);
    const rob_entry *entry =
        slice->finding.index >= slice->head && slice->finding.index < slice->executed
            ? rob_at(&slice->rob, slice->finding.index)
            : NULL;

    json_t *out = divergence_create(kind_names[found->kind], slice->number);
    set_number(out, "cycle", found->cycle);
    json_object_set_new(out, "detail", describe_detail(found));
    if (slice->finding.index != NO_INDEX)
        set_number(out, "index", slice->finding.index);
    if (blamed.is_known)
        describe_blamed(self, &blamed, out);

    bool has_space = found->space != ISA_NO_SPACE;
    divergence_set_values(out, has_space ? &self->isa->spaces[found->space] : &control_word,
                          found->has_expected ? &found->expected : NULL,
                          found->has_actual ? &found->actual : NULL);
    if (has_space) {
        divergence_set_location(out, self->source, found->space, found->address);
        describe_elements(self, &blamed, entry, out);
    }
    divergence_sign(out, self->isa, blamed.is_known ? blamed.instruction.words : NULL);
    json_t *culprit = entry && found->kind == FLAW_VALUE ? blame_culprit(self, entry) : NULL;
    if (culprit)
        json_object_set_new(out, "culprit", culprit);

    json_t *timeline = json_array();
    for (const slice_state *each = self->slices; each < slices_end(self); each++) {
        json_t *part =
            describe_timeline(self, each, each == slice && entry ? blamed.index : each->head);
        json_array_extend(timeline, part);
        json_decref(part);
    }
    json_object_set_new(out, "timeline", timeline);
    return out;
}
