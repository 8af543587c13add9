#!/usr/bin/env bash
# --dut npu on an NPU that is not ours: through its ports, and by the specification's names.
source scripts/test_lib.sh
source rtl_bind/npu/tests/npu_programs.sh

OTHER_NAMES=rtl_bind/npu/tests/pipelined/npu.sv
SPEC_NAMES=$SCRATCH/npu.sv
sed 's/\bwmem\b/weight_bank/g; s/\bxvec\b/activations/g; s/\bsums\b/acc/g; s/\bfront\b/active_bank/g' \
    "$OTHER_NAMES" >"$SPEC_NAMES"
PORTS=(--rtl "$OTHER_NAMES" --ports-only)
FULL=(--rtl rtl_bind/npu/examples/npu_chiplet_top.sv --rtl "$SPEC_NAMES")
row_sums | npu_case "$SCRATCH/sums"

run() { "$LOCKSTEP" run --json --trace "$SCRATCH/run.trace" "$@"; }

# with_bug PLUSARG OPTION...
with_bug() {
    echo "{\"extends\": \"npu\", \"plusargs\": [\"+$1\"]}" >"$SCRATCH/bug.json"
    run "$SCRATCH/sums" --dut "$SCRATCH/bug.json" "${@:2}"
}

# seeds_pass FILTER OPTION...
seeds_pass() {
    for seed in {1..15}; do
        expect_exit 0 run --dut npu --seed "$seed" "${@:2}"
        expect_json "$1"
    done
}

strict_sees_the_missing_reset() {
    expect_exit 1 run "$SCRATCH/sums" --dut npu "${FULL[@]}" --strict
    expect_json '.divergence.kind == "storage" and .retired == 0'
}

other_names_suggest_ports_only() {
    expect_exit 125 "$LOCKSTEP" run "$SCRATCH/sums" --dut npu --rtl "$OTHER_NAMES"
    expect_text 'weight_bank.*--ports-only'
}

ports_only_says_what_it_cannot_see() {
    expect_exit 0 "$LOCKSTEP" run "$SCRATCH/sums" --dut npu "${PORTS[@]}"
    expect_text 'weight.*activation.*acc'
}

a_wrong_row_is_blamed_on_its_load_or_its_first_result() {
    expect_exit 1 with_bug bug_row "${FULL[@]}"
    expect_json '.divergence | .index == 81 and .space == "weight"'
    expect_exit 1 with_bug bug_row "${PORTS[@]}"
    expect_json '.divergence | .index == 274 and .space == "result"'
}

only_the_state_probe_sees_bit_47() {
    expect_exit 1 with_bug bug_top_bit "${FULL[@]}"
    expect_json '.divergence | .index == 274 and .space == "acc" and .address == 3'
    expect_exit 0 with_bug bug_top_bit "${PORTS[@]}"
}

check "with the specification's names, inside a wrapper, all state is compared" \
    seeds_pass '.compared | .weight > 0 and .acc > 0 and .result > 0' "${FULL[@]}"
check "with other names, the results are compared" \
    seeds_pass '.compared | .result > 0 and (.acc // 0) == 0' "${PORTS[@]}"
check "--strict holds it to our reset values" strict_sees_the_missing_reset
check "other names without --ports-only give an error that suggests it" other_names_suggest_ports_only
check "--ports-only says what it cannot see" ports_only_says_what_it_cannot_see
check "a wrong row is blamed on its load, or else its first result" \
    a_wrong_row_is_blamed_on_its_load_or_its_first_result
check "only the state probe sees bit 47" only_the_state_probe_sees_bit_47
