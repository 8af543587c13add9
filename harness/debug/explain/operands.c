#include "harness/debug/explain/parts.h"

#include <stdlib.h>
#include <string.h>

#include "harness/blame/history.h"
#include "harness/debug/element_map.h"
#include "harness/events/event_log.h"

// Past this, a huge instruction's further operands go unmentioned.
enum { MOST_OPERANDS = 1 << 20 };

static int by_location(const void *first, const void *second) {
    const operand *a = first, *b = second;
    if (a->space != b->space)
        return a->space - b->space;
    return (a->address > b->address) - (a->address < b->address);
}

// Runs the model through instruction `end` - 1.
static bool replay_history(const operand_list *list, uint64_t end, const model_visitor *visitor,
                           void (*with_model)(const operand_list *list, const machine *model)) {
    const test_case *source = list->recorded->source;
    machine *model = machine_create(source);
    bool reached = history_run(source, list->recorded->inputs, model, list->slice, end, visitor);
    if (reached && with_model)
        with_model(list, model);
    machine_destroy(model);
    return reached;
}

static bool list_reads(void *context, const model_step *step) {
    operand_list *list = context;
    if (step->slice != list->slice || step->index != list->index)
        return true;
    list->reader = *step->instruction;
    element_range range;
    for (range_cursor at = {0}; next_read(step->effects, step->slice, &at, &range);)
        for (uint64_t i = 0; i < range.count && list->count < MOST_OPERANDS; i++) {
            list->items =
                reserve_array(list->items, &list->capacity, list->count + 1, sizeof(operand));
            list->items[list->count++] = (operand){
                .address = range.address + i, .writer = WRITER_NONE, .space = (uint8_t)range.space};
        }
    return true;
}

static void sort_and_merge(operand_list *list) {
    if (!list->count)
        return;
    qsort(list->items, list->count, sizeof(operand), by_location);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (by_location(&list->items[kept - 1], &list->items[i]) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static operand *first_from(const operand_list *list, uint8_t space, uint64_t address) {
    const operand wanted = {.address = address, .space = space};
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_location(&list->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return list->items + low;
}

static void age(operand *item) {
    memmove(item->values + 1, item->values, sizeof item->values - sizeof *item->values);
}

static bool note_writes(void *context, const model_step *step) {
    const operand_list *list = context;
    const operand *end = list->items + list->count;
    for (size_t i = 0; step->slice == list->slice && i < step->effects->write_count; i++) {
        const effects_write *write = &step->effects->writes[i];
        for (operand *item = first_from(list, write->space, write->address);
             item < end && item->space == write->space &&
             item->address - write->address < write->count;
             item++) {
            if (item->writer != step->index)
                age(item);
            item->writer = step->index;
            memcpy(item->values,
                   step->effects->data + write->offset +
                       (item->address - write->address) * write->element_bytes,
                   write->element_bytes);
        }
    }
    return true;
}

// Takes the values that no instruction wrote: first contents, and those of resets and the host.
static void take_values(const operand_list *list, const machine *model, uint64_t dram_writer) {
    const isa *set = list->recorded->source->isa;
    for (operand *item = list->items; item && item < list->items + list->count; item++) {
        uint64_t value = 0;
        machine_read(model, list->slice, item->space, item->address, 1, &value);
        if (value == item->values[0])
            continue;
        age(item);
        item->values[0] = value;
        item->writer = item->space == set->host_space ? dram_writer : WRITER_NONE;
    }
}

static void take_first_values(const operand_list *list, const machine *model) {
    take_values(list, model, WRITER_NONE);
}

static void take_last_values(const operand_list *list, const machine *model) {
    take_values(list, model, WRITER_HOST);
}

bool operands_find(const trace *recorded, operand_list *found) {
    const rtl_divergence *divergence = recorded->result->divergence;
    *found = (operand_list){.recorded = recorded,
                            .slice = (unsigned)divergence->slice,
                            .index = divergence->blamed.index.value};
    if (!divergence->blamed.index.given ||
        !replay_history(found, found->index + 1,
                        &(model_visitor){.after = list_reads, .context = found}, NULL))
        return false;
    sort_and_merge(found);
    return found->count && replay_history(found, 0, NULL, take_first_values) &&
           replay_history(found, found->index,
                          &(model_visitor){.after = note_writes, .context = found},
                          take_last_values);
}

typedef struct {
    const operand_list *list;
    operand_writers writers;
} naming;

static bool name_writers(void *context, const model_step *step) {
    const naming *self = context;
    for (size_t i = 0; step->slice == self->list->slice && i < self->writers.count; i++) {
        operand_writer *each = &self->writers.items[i];
        if (each->writer == step->index && !each->instruction.index.given)
            each->instruction = name_instruction(self->list->recorded->source->isa, step->index,
                                                 step->instruction->pc, step->instruction->words);
    }
    return true;
}

// The host, then instructions from the latest back, then first contents.
static uint64_t recency(const operand *item) {
    return item->writer + 1;
}

static int by_writer(const void *first, const void *second) {
    const operand *a = first, *b = second;
    if (a->writer != b->writer)
        return recency(a) < recency(b) ? 1 : -1;
    return by_location(a, b);
}

typedef struct {
    unsigned slice;
    uint64_t writer, reader;
    bool reads_at_issue; // Registers are read then, memories from the start on.
    bool saw_writer, saw_done, is_overtaken;
    uint64_t writer_done, reader_start;
} timing;

static bool note_event(void *context, const event *next) {
    timing *found = context;
    if (next->slice != found->slice)
        return true;
    found->saw_writer |= next->kind == EVENT_ISSUE && next->index == found->writer;
    if (!found->saw_done) {
        found->saw_done = next->kind == EVENT_DONE && next->index == found->writer;
        found->writer_done = next->cycle;
    }
    if (next->index == found->reader &&
        (next->kind == EVENT_ISSUE || (next->kind == EVENT_START && !found->reads_at_issue)))
        found->reader_start = next->cycle;

    found->is_overtaken |=
        !found->saw_done && next->kind == EVENT_DONE && next->index == found->reader;
    return true;
}

static bool note_settling(void *context, const event *next) {
    uint32_t *settle_cycles = context;
    if (next->kind == EVENT_OBSERVE)
        *settle_cycles = next->count;
    return next->kind == EVENT_OBSERVE;
}

// What a damaged window holds before the damage is still true.
static void read_window(const operand_list *operands, event_sink sink, void *context) {
    const test_case *source = operands->recorded->source;
    failure ignored;
    event_log_parse("", &operands->recorded->window, source->isa, source->slice_count, sink,
                    context, &ignored);
}

uint32_t operands_settle_cycles(const operand_list *operands) {
    uint32_t settle_cycles = 0;
    read_window(operands, note_settling, &settle_cycles);
    return settle_cycles;
}

static void time_writer(const operand_list *operands, operand_writer *writer) {
    const test_case *source = operands->recorded->source;
    timing found = {.slice = operands->slice,
                    .writer = writer->writer,
                    .reader = operands->index,
                    .reads_at_issue = writer->first.space_id.value == source->isa->register_space};
    if (writer->writer < WRITER_HOST)
        read_window(operands, note_event, &found);
    if (!found.saw_writer || !found.reader_start)
        return;
    writer->slack = known_number(found.reader_start - found.writer_done);
    // The divergence's cycle is that of one of the reader's writes, or of its done.
    writer->overtaken = found.is_overtaken || !found.saw_done ||
                        operands->recorded->result->divergence->cycle.value < found.writer_done;
}

static operand_writer describe_group(const operand_list *list, const operand *first, size_t count) {
    operand_writer group = {.writer = first->writer,
                            .first =
                                name_element(list->recorded->source, first->space, first->address),
                            .source = copy_string(first->writer == WRITER_NONE   ? "initial"
                                                  : first->writer == WRITER_HOST ? "host"
                                                                                 : "instruction"),
                            .elements = count};
    time_writer(list, &group);
    return group;
}

operand_writers operands_describe(const operand_list *operands) {
    operand *sorted = allocate_zeroed(operands->count, sizeof *sorted);
    memcpy(sorted, operands->items, operands->count * sizeof *sorted);
    qsort(sorted, operands->count, sizeof *sorted, by_writer);
    naming self = {.list = operands};
    for (const operand *first = sorted, *end = sorted + operands->count, *next;
         first < end && self.writers.count < MOST_WRITERS; first = next) {
        for (next = first;
             next < end && next->writer == first->writer && next->space == first->space;)
            next++;
        *(operand_writer *)LIST_ADD(&self.writers) =
            describe_group(operands, first, (size_t)(next - first));
    }
    free(sorted);
    replay_history(operands, operands->index,
                   &(model_visitor){.before = name_writers, .context = &self}, NULL);
    return self.writers;
}
