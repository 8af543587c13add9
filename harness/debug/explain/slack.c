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

json_t *operands_slack(const operand_list *operands, const operand *item) {
    const test_case *source = operands->recorded->source;
    timing found = {.slice = operands->slice,
                    .writer = item->writer,
                    .reader = operands->index,
                    .reads_at_issue = item->space == source->isa->register_space};
    failure ignored; // What a damaged window holds before the damage is still true.
    if (item->writer < WRITER_HOST)
        event_log_parse("", &operands->recorded->window, source->isa, source->slice_count,
                        note_event, &found, &ignored);
    return found.saw_writer && found.reader_start
               ? json_integer((json_int_t)(found.reader_start - found.writer_done))
               : json_null();
}
