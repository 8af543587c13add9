// Looks for a missed dependence: executes the blamed instruction alone, on operands of which one
// writer's share still holds what it held before.

#include <string.h>

#include "harness/blame/history.h"
#include "harness/debug/explain/parts.h"

// Operand elements loaded, over all the splits of one writer.
enum { WORK_LIMIT = 1 << 23 };

typedef struct {
    const operand_list *operands;
    const wrong_elements *wrong;
    const isa *isa;
    test_case *alone; // The trace's case, with the one instruction as a further run.
    machine *model;
    effects record;
    uint64_t raced[MOST_WRITERS]; // The writers that the reader may have overtaken.
    size_t raced_count;
} sandbox;

// Of the elements that `writer` wrote, in order, those from `first` to before `end` are stale.
typedef struct {
    uint64_t writer;
    size_t first, end, age;
    bool with_all_raced; // So is all that the other raced writers wrote.
} staleness;

static bool was_raced(const sandbox *self, uint64_t writer) {
    for (size_t i = 0; i < self->raced_count; i++)
        if (self->raced[i] == writer)
            return true;
    return false;
}

static void execute(sandbox *self, staleness stale) {
    const operand_list *list = self->operands;
    // Every slice gets the same, so that a collective finds its counterparts.
    for (unsigned slice = 0; slice < self->alone->slice_count; slice++) {
        machine_start_run(self->model, slice, self->alone->run_count - 1);
        size_t rank = 0;
        for (const operand *item = list->items; item && item < list->items + list->count; item++) {
            bool is_stale = item->writer == stale.writer
                                ? rank >= stale.first && rank < stale.end
                                : stale.with_all_raced && was_raced(self, item->writer);
            rank += item->writer == stale.writer;
            machine_write(self->model, slice, item->space, item->address, 1,
                          &item->values[is_stale ? stale.age : 0]);
        }
    }
    effects_clear(&self->record);
    machine_step(self->model, list->slice, &self->record);
}

static bool wrote(const sandbox *self, uint64_t address, uint64_t value) {
    for (size_t i = self->record.write_count; i--;) {
        const effects_write *write = &self->record.writes[i];
        uint64_t offset = address - write->address, written = 0;
        if (write->space != self->wrong->space_id || offset >= write->count)
            continue;
        memcpy(&written, self->record.data + write->offset + offset * write->element_bytes,
               write->element_bytes);
        return (written ^ value) << (64 - self->wrong->space->value_bits) == 0;
    }
    return false;
}

static size_t count_explained(sandbox *self, staleness stale) {
    execute(self, stale);
    size_t count = 0;
    for (size_t i = 0; i < self->wrong->count; i++) {
        const wrong_element *item = &self->wrong->items[i];
        count += item->has_actual && wrote(self, item->address, item->actual);
    }
    return count;
}

// A reader that races its writer finds a first or a last part of the operand stale.
static size_t best_split(sandbox *self, uint64_t writer, bool with_all_raced) {
    size_t share = 0;
    for (size_t i = 0; i < self->operands->count; i++)
        share += self->operands->items[i].writer == writer;
    size_t best = 0;
    // It may have overtaken earlier writers too.
    for (size_t age = 1; age < OPERAND_AGES; age++)
        best =
            larger(best, count_explained(self, (staleness){writer, 0, share, age, with_all_raced}));
    size_t step = share * self->operands->count / WORK_LIMIT + 1;
    for (size_t split = step; split < share && best < self->wrong->count; split += step) {
        best =
            larger(best, count_explained(self, (staleness){writer, 0, split, 1, with_all_raced}));
        best = larger(best,
                      count_explained(self, (staleness){writer, split, share, 1, with_all_raced}));
    }
    return best;
}

// A writer that was long done cannot have been overtaken, whatever the values suggest.
static uint64_t writer_of(const sandbox *self, const operand_writer *described) {
    bool may_have_raced = described->slack.given &&
                          (int64_t)described->slack.value < operands_settle_cycles(self->operands);
    return described->writer == WRITER_HOST || may_have_raced ? described->writer : WRITER_NONE;
}

// One writer alone is the better answer, so that is tried first.
static operand_writer *likeliest_writer(sandbox *self, const operand_writers *writers,
                                        size_t *explained) {
    operand_writer *likeliest = NULL;
    for (int with_all_raced = 0; with_all_raced <= (self->raced_count > 1); with_all_raced++)
        for (size_t i = 0; i < writers->count && *explained < self->wrong->count; i++) {
            uint64_t writer = writer_of(self, &writers->items[i]);
            size_t count = writer == WRITER_NONE ? 0 : best_split(self, writer, with_all_raced);
            likeliest = count > *explained ? &writers->items[i] : likeliest;
            *explained = larger(*explained, count);
        }
    return likeliest;
}

static operand_writer *search_writers(sandbox *self, const operand_writers *writers) {
    // If right operands gave the wrong values too, the sandbox would lack something.
    if (count_explained(self, (staleness){.writer = WRITER_NONE}))
        return NULL;
    for (size_t i = 0; i < writers->count; i++) {
        self->raced[self->raced_count] = writer_of(self, &writers->items[i]);
        self->raced_count += self->raced[self->raced_count] != WRITER_NONE;
    }
    size_t written = 0, explained = 0;
    for (size_t i = 0; i < self->wrong->count; i++)
        written += self->wrong->items[i].has_actual;
    operand_writer *writer = likeliest_writer(self, writers, &explained);
    if (!writer || 2 * explained <= written)
        return NULL;
    writer->explains = known_number(explained);
    writer->of = known_number(written);
    return writer;
}

operand_writer *operands_find_stale(const operand_list *operands, const operand_writers *writers,
                                    const wrong_elements *wrong) {
    const test_case *source = operands->recorded->source;
    if (!wrong->count)
        return NULL;
    sandbox self = {
        .operands = operands, .wrong = wrong, .isa = source->isa, .alone = case_copy(source)};
    case_add_run(self.alone);
    for (unsigned slice = 0; slice < source->slice_count; slice++)
        case_append_words(self.alone, slice, operands->reader.words, self.isa->instruction_words);
    self.model = machine_create(self.alone);
    // A stale address reads elsewhere, so the rest of the state matters too.
    history_run(self.alone, operands->recorded->inputs, self.model, operands->slice,
                operands->index, NULL);
    operand_writer *stale = search_writers(&self, writers);
    machine_destroy(self.model);
    case_destroy(self.alone);
    effects_free(&self.record);
    return stale;
}
