// BAR and GATHER. The first step that finds every slice there runs the collective and releases
// them all; each slice then takes its writes in its own step.
#include "sim/otpu/execute.h"

typedef struct {
    effects_region source, target; // The target of slice 0's rows.
    uint32_t slice_stride;
} gather;

static gather decode_gather(execution *run) {
    uint32_t rows = field_of(run, OTPU_GATHER_ROWS), cols = field_of(run, OTPU_GATHER_COLS);
    return (gather){tmem_rows(load_sum(run, OTPU_RA, 1), rows, cols, run->words[4]),
                    tmem_rows(load_sum(run, OTPU_RB, 2), rows, cols, run->words[5]), run->words[6]};
}

static uint64_t words_per_slice(gather op) {
    return op.source.rows * op.source.count;
}

static uint64_t target_row(gather op, uint64_t slice, uint64_t row) {
    return region_row(op.target, row) + slice * op.slice_stride;
}

// The same step as another slice that has arrived would take it, with nothing recorded.
static execution seen_from(const execution *run, unsigned slice) {
    execution other = *run;
    other.slice = &run->model->slices[slice];
    other.words = other.slice->program + other.slice->pc * OTPU_WORDS;
    other.record = NULL;
    return other;
}

static bool source_meets_target(execution *run, gather op) {
    word_set source = word_set_for(run, op.source);
    for (uint32_t r = 0; r < op.source.rows; r++)
        for (uint64_t c = 0; c < op.source.count; c++)
            word_set_add(source, region_row(op.source, r) + c);
    for (unsigned k = 0; k < run->config->slices; k++)
        for (uint32_t r = 0; r < op.target.rows; r++)
            for (uint64_t c = 0; c < op.target.count; c++)
                if (word_set_has(source, target_row(op, k, r) + c))
                    return true;
    return false;
}

// The rules that concern one slice alone.
static bool check_gather(execution *run) {
    gather op = decode_gather(run);
    if (!words_per_slice(op))
        return true;
    effects_region last_target = op.target;
    last_target.address = target_row(op, run->config->slices - 1, 0);
    if (!check_range(run, op.source, "GATHER's source") ||
        !check_range(run, last_target, "GATHER's destination") ||
        !check_work(run, words_per_slice(op) * run->config->slices, OTPU_ELEMENT_LIMIT, "elements"))
        return false;
    return !source_meets_target(run, op) ||
           refuse_illegal(run, "GATHER's source must not meet its destination");
}

static bool gathers_agree(gather a, gather b) {
    return a.target.address == b.target.address && a.target.rows == b.target.rows &&
           a.target.count == b.target.count && a.target.stride == b.target.stride &&
           a.slice_stride == b.slice_stride;
}

static bool check_all_arrived(execution *run) {
    unsigned opcode = field_of(run, OTPU_OPCODE);
    bool have_arrived = true;
    for (unsigned k = 0; k < run->config->slices; k++) {
        const slice_state *other = &run->model->slices[k];
        const uint32_t *words = slice_next_words(run->model, other);
        if (!other->is_running)
            return refuse_illegal(run, "a collective needs every slice, but slice %u has halted",
                                  k);
        unsigned theirs = words && !other->is_released ? otpu_get(words, OTPU_OPCODE) : OTPU_NOP;
        if (theirs != opcode && (theirs == OTPU_BAR || theirs == OTPU_GATHER))
            return refuse_illegal(run, "slices must meet at the same collective: slice %u is at %s",
                                  k, theirs == OTPU_BAR ? "BAR" : "GATHER");
        have_arrived &= theirs == opcode;
    }
    return have_arrived || refuse_blocked(run);
}

static bool check_all_gathers(execution *run) {
    execution self = *run;
    self.record = NULL;
    for (unsigned k = 0; k < run->config->slices; k++) {
        execution other = seen_from(run, k);
        if (!gathers_agree(decode_gather(&self), decode_gather(&other)))
            return refuse_illegal(
                run, "slices must agree on GATHER's destination and shape: slice %u differs", k);
    }
    for (unsigned k = 0; k < run->config->slices; k++) {
        execution other = seen_from(run, k);
        if (check_gather(&other))
            continue;
        // Another slice's fault is reported by that slice's own step.
        run->refusal = other.slice == run->slice ? other.refusal : OTPU_BLOCKED;
        return false;
    }
    return true;
}

static void collect_sources(execution *run) {
    byte_buffer *gathered = &run->model->gathered;
    gathered->size = 0;
    for (unsigned k = 0; k < run->config->slices; k++) {
        execution other = seen_from(run, k);
        effects_region source = decode_gather(&other).source;
        for (uint32_t r = 0; source.count && r < source.rows; r++)
            buffer_append(gathered, other.slice->tmem + region_row(source, r),
                          source.count * sizeof(uint32_t));
    }
}

static void store_gathered(execution *run) {
    if (!field_of(run, OTPU_GATHER_ROWS) || !field_of(run, OTPU_GATHER_COLS))
        return;
    gather op = decode_gather(run);
    effects_add_read(run->record, op.source);
    const uint32_t *words = (const uint32_t *)run->model->gathered.bytes;
    for (unsigned k = 0; k < run->config->slices; k++)
        for (uint32_t r = 0; r < op.target.rows; r++, words += op.target.count)
            store_tmem(run, target_row(op, k, r), words, op.target.count);
}

bool execute_collective(execution *run) {
    bool is_gather = field_of(run, OTPU_OPCODE) == OTPU_GATHER;
    if (!run->slice->is_released) {
        if (!check_all_arrived(run) || (is_gather && !check_all_gathers(run)))
            return false;
        if (is_gather)
            collect_sources(run);
        for (unsigned k = 0; k < run->config->slices; k++)
            run->model->slices[k].is_released = true;
    }
    run->slice->is_released = false;
    if (is_gather)
        store_gathered(run);
    return true;
}
