#include "harness/debug/explain/operands.h"
#include "harness/events/event_log.h"

typedef struct {
    unsigned slice;
    uint64_t writer, reader;
    bool reads_at_issue; // Registers are read then, memories from the start on.
    bool saw_writer, saw_done;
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

json_t *operands_slack(const operand_list *operands, const operand *item) {
    const test_case *source = operands->recorded->source;
    timing found = {.slice = operands->slice,
                    .writer = item->writer,
                    .reader = operands->index,
                    .reads_at_issue = item->space == source->isa->register_space};
    if (item->writer < WRITER_HOST)
        read_window(operands, note_event, &found);
    return found.saw_writer && found.reader_start
               ? json_integer((json_int_t)(found.reader_start - found.writer_done))
               : json_null();
}
