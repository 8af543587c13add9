// DSTEP: one gated delta-rule update of a state matrix in DRAM.
#include "sim/otpu/execute.h"
#include "sim/otpu/fp32.h"

bool execute_dstep(execution *run) {
    uint32_t rows = field_of(run, OTPU_DSTEP_ROWS), cols = field_of(run, OTPU_DSTEP_COLS);
    if (!otpu_is_dstep_shape(rows, cols))
        return refuse_illegal(
            run, "DSTEP needs 1 to 256 rows of 64, 128, 192 or 256 columns, not %u of %u", rows,
            cols);
    uint64_t row_bytes = cols * sizeof(uint32_t);
    effects_region state = dram_rows(load_sum(run, OTPU_RA, 1), rows, row_bytes, row_bytes);
    uint64_t q_at = load_sum(run, OTPU_RB, 2), v_at = load_sum(run, OTPU_RC, 3);
    uint64_t decay_at = run->words[5], beta_at = decay_at + run->words[7], out_at = run->words[6];
    bool is_zero = has_flag(run, OTPU_DSTEP_ZERO);
    if (!check_multiple(run, state.address, run->config->block_size, "DSTEP's state address") ||
        !(is_zero ? check_range : check_read)(run, state, "DSTEP's state") ||
        !check_read(run, tmem_span(q_at, 2 * (uint64_t)cols), "DSTEP's q and k") ||
        !check_read(run, tmem_span(v_at, rows), "DSTEP's v") ||
        !check_read(run, tmem_span(decay_at, 1), "DSTEP's e") ||
        !check_read(run, tmem_span(beta_at, 1), "DSTEP's beta") ||
        !check_range(run, tmem_span(out_at, rows), "DSTEP's output"))
        return false;

    const uint32_t *tmem = run->slice->tmem, *decay = tmem + decay_at;
    row_operand q = each_of(tmem + q_at), k = each_of(tmem + q_at + cols);
    uint32_t s[OTPU_DSTEP_MAX_SIZE], out[OTPU_DSTEP_MAX_SIZE];
    for (uint32_t r = 0; r < rows; r++) {
        if (is_zero)
            memset(s, 0, row_bytes);
        else
            sparse_memory_read(run->slice->dram, region_row(state, r), s, row_bytes);
        uint32_t recalled = fp32_mul(run->kernels->dot(s, k, cols), *decay);
        uint32_t delta = fp32_mul(fp32_sub(tmem[v_at + r], recalled), tmem[beta_at]);
        run->kernels->update(s, s, all_of(decay), delta, k, cols);
        store_dram(run, region_row(state, r), s, row_bytes);
        out[r] = run->kernels->dot(s, q, cols);
    }
    store_tmem(run, out_at, out, rows);
    return true;
}
