#include "harness/debug/explain/operands.h"
#include "harness/events/event_log.h"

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

void operands_time_writer(const operand_list *operands, operand_writer *writer) {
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
