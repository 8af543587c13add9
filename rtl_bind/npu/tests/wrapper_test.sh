#!/usr/bin/env bash
# An NPU under other names behind a wrapper, driven from its binding alone.
source scripts/test_lib.sh
source rtl_bind/npu/tests/npu_programs.sh

make_soc
queue_filler | npu_case "$SCRATCH/fill"
: >"$SCRATCH/fill/timing_0.txt"

# soc BUG ARGUMENT...
soc() {
    echo "{\"extends\": \"soc.json\", \"plusargs\": [\"+bug=$1\"]}" >"$SCRATCH/soc/bug.json"
    "$LOCKSTEP" run --json --trace "$SCRATCH/run.trace" --dut "$SCRATCH/soc/bug.json" \
        --kernel "${KERNEL:-verilator}" "${@:2}"
}

a_cached_build_outlives_its_sources() {
    expect_exit 0 soc none --seed 1
    cp -r "$SCRATCH/soc" "$SCRATCH/copy"
    mv "$SCRATCH/soc" "$SCRATCH/gone"
    trap 'mv "$SCRATCH/gone" "$SCRATCH/soc"' EXIT
    for seed in {1..8}; do
        expect_exit 0 "$LOCKSTEP" run --dut "$SCRATCH/copy/bug.json" --seed "$seed" --length 20
    done
}

# The seeds also vary the power-up values, which the wrapper's unguarded checks would object to.
correct_design_passes() {
    for seed in {1..30}; do
        expect_exit 0 soc none --seed "$seed" --timing-seed "$seed" --length 150
        expect_json '.compared | .weight > 0 and .acc > 0 and .result > 0'
    done
    expect_exit 0 soc none "$SCRATCH/fill"
    expect_json '.retired == 13'
}

# diverges BUG FILTER
diverges() {
    expect_exit 1 soc "$1" "$SCRATCH/fill"
    expect_json ".divergence | $2"
}

# breaks BUG RULE
breaks() { diverges "$1" ".kind == \"protocol\" and (.signature | contains(\"$2\"))"; }

a_held_result_must_stay() {
    cp -r "$SCRATCH/fill" "$SCRATCH/held"
    echo '11 stall=12+200' >"$SCRATCH/held/timing_0.txt"
    echo '12 stall=10+200' >>"$SCRATCH/held/timing_0.txt"
    expect_exit 0 soc none "$SCRATCH/held"
    expect_exit 1 soc overwrites-result "$SCRATCH/held"
    expect_json '.divergence.signature | contains("wrapper-result-changed")'
}

an_assertion_is_reported() {
    breaks assertion npu_soc.sv
    expect_text 'lane nine was reached'
}

an_initial_fatal_is_not_excused() {
    if soc bad-setting "$SCRATCH/fill" >"$SCRATCH/out" 2>"$SCRATCH/err"; then return 1; fi
    expect_text 'this setting is not supported'
}

check "the correct design passes, and drains" correct_design_passes
check "a word lost in the FIFO diverges" diverges loses-when-full '.kind == "control"'
check "so do two that change places" diverges reorders '.kind == "control"'
check "so does one that comes twice" diverges repeats '.kind == "control" and .index == 13'
check "so does the loss of the last" diverges loses-nop '.index == 12'
check "a wrapper that never takes a word hangs" diverges dead '.kind == "hang" and .index == 0'
check "a result that the wrapper changes diverges" breaks flips-result wrapper-wrong-result
check "so does one that it loses" breaks loses-last-lane wrapper-
check "so does one that it makes up after the last instruction" breaks late-result wrapper-
check "so does one that it does not hold" a_held_result_must_stay
check "a failed assertion is reported with its message" an_assertion_is_reported
check "a \$fatal in an initial block is no power-up noise" an_initial_fatal_is_not_excused
check "a cached build needs no file at the place where it was made" a_cached_build_outlives_its_sources
