// What a run starts from. A passive co-simulation builds its case out of this.
#include <string.h>

#include "harness/case/case_limits.h"
#include "harness/cosim/cosim.h"
#include "harness/support/bytes.h"

// Far past any instruction memory; it only keeps a stray address from being allocated.
enum { MOST_PROGRAM_WORDS = 1 << 26 };

static bool is_running(const cosim *self, unsigned slice) {
    return checker_stream(self->checker, slice)->state == SLICE_RUNNING;
}

// Loads at any other time would repair the model from the RTL.
static bool is_before_first_issue(cosim *self, unsigned slice) {
    return cosim_open(self, slice) &&
           !(is_running(self, slice) &&
             stream_has_issued_in_run(checker_stream(self->checker, slice)));
}

void lockstep_load_program(void *handle, uint32_t first_word, unsigned count,
                           const uint32_t *data) {
    const cosim_probe *probe = handle;
    cosim *self = probe->owner;
    passive_resume(self);
    if (!self->options.is_passive || !is_before_first_issue(self, probe->slice))
        return;
    if ((uint64_t)first_word + count > MOST_PROGRAM_WORDS) {
        cosim_fail(self, "%s: a program is loaded at word %u", self->design_name, first_word);
        return;
    }
    byte_buffer *program = &self->slices[probe->slice].held.program;
    size_t end = ((size_t)first_word + count) * sizeof *data;
    if (end > program->size) {
        size_t added = end - program->size;
        memset(buffer_extend(program, added), 0, added);
    }
    if (count)
        memcpy(program->bytes + first_word * sizeof *data, data, count * sizeof *data);
}

void lockstep_load_argument(void *handle, unsigned number, uint32_t value) {
    const cosim_probe *probe = handle;
    if (number < CASE_ARGUMENTS)
        probe->owner->slices[probe->slice].held.arguments[number] = value;
}

// The first DRAM contents belong in the case, so that its trace replays on any design.
static void learn_dram(cosim *self, const event *load) {
    uint64_t size = case_dram_bytes(self->learned);
    if (load->address >= size || load->count > size - load->address)
        return;
    if (!is_all_zero(load->data, load->count))
        sparse_memory_write(self->learned->slices[load->slice].dram, load->address, load->data,
                            load->count);
}

void cosim_hold_load(cosim *self, const event *load) {
    cosim_slice *slice = &self->slices[load->slice];
    if (!is_before_first_issue(self, load->slice))
        return;
    event copy = *load;
    if (self->learned && !checker_stream(self->checker, load->slice)->runs_begun &&
        load->space == self->isa->host_space)
        learn_dram(self, load);
    else if (is_running(self, load->slice))
        cosim_feed(self, &copy);
    else
        event_queue_push(&slice->held.loads, self->isa, load, 0);
}

static void learn_run(cosim *self, unsigned slice_number) {
    cosim_slice *slice = &self->slices[slice_number];
    size_t run = checker_stream(self->checker, slice_number)->runs_begun;
    if (run == self->learned->run_count)
        case_add_run(self->learned);
    if (self->isa->is_streamed)
        return;
    memcpy(self->learned->runs[run].arguments, slice->held.arguments, sizeof slice->held.arguments);
    const byte_buffer *program = &slice->held.program;
    size_t step = self->isa->instruction_words * sizeof(uint32_t),
           size = program->size / step * step;
    while (size && is_all_zero(program->bytes + size - step, step))
        size -= step;
    if (!program->size)
        cosim_fail(self, "%s: the probe loaded no program", self->design_name);
    case_append_words(self->learned, slice_number, (const uint32_t *)program->bytes,
                      size / sizeof(uint32_t));
}

void cosim_release_begin(cosim *self, unsigned slice_number) {
    cosim_slice *slice = &self->slices[slice_number];
    if (self->learned)
        learn_run(self, slice_number);
    cosim_feed(self, &(event){.kind = EVENT_BEGIN,
                              .cycle = slice->held.begin_cycle,
                              .slice = (uint8_t)slice_number});
    for (size_t i = slice->held.loads.first; i < slice->held.loads.end; i++)
        cosim_feed(self, &slice->held.loads.items[i].event);
    cosim_forget_held(slice);
}

void cosim_forget_held(cosim_slice *slice) {
    slice->held.has_begin = false;
    event_queue_free(&slice->held.loads);
    buffer_free(&slice->held.program);
}

void cosim_release_old_begins(cosim *self, uint64_t age) {
    for (unsigned slice = 0; slice < self->source->slice_count; slice++)
        if (self->slices[slice].held.has_begin &&
            self->cycle - self->slices[slice].held.begin_cycle > age)
            cosim_release_begin(self, slice);
}

void lockstep_begin(void *handle, uint64_t cycle) {
    const cosim_probe *probe = handle;
    cosim *self = probe->owner;
    passive_resume(self);
    if (!cosim_open(self, probe->slice))
        return;
    self->cycle = larger(self->cycle, cycle);
    if (is_running(self, probe->slice)) {
        cosim_feed(self, &(event){.kind = EVENT_BEGIN, .cycle = cycle, .slice = probe->slice});
        return;
    }
    held_start *held = &self->slices[probe->slice].held;
    held->begin_cycle = cycle;
    // The program may be loaded later in this cycle; the first issue is the latest that it can be.
    held->has_begin = self->learned && !self->isa->is_streamed;
    if (!held->has_begin)
        cosim_release_begin(self, probe->slice);
}
