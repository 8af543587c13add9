#!/usr/bin/env bash
# The bundled NPU passes, and each of its mutants is blamed on the instruction that first shows it.
source scripts/test_lib.sh
source rtl_bind/npu/tests/npu_programs.sh

mutant_tour | npu_case "$SCRATCH/tour"
declare -A FIRST_WRONG=(
    [npu-no-reset]=null [npu-wrong-bank]=1 [npu-column-not-latched]=2 [npu-weight-alias]=3
    [npu-dropped-lane]=6 [npu-fifteen-lanes]=6 [npu-ready-early]=6 [npu-last-row-overwritten]=7
    [npu-accumulate-hangs]=7 [npu-last-activation-lost]=8 [npu-swap-sticks]=10
    [npu-last-column-skipped]=11 [npu-result-wrong-lane]=11 [npu-int8-unsigned]=12
    [npu-unsigned-product]=13 [npu-opcode-ignored]=14 [npu-bug-001]=16
    [npu-narrow-accumulator]=50 [npu-result-sign]=50 [npu-precision-sticks]=51
    [npu-valid-waits-for-ready]=6 [npu-last-lane-unheld]=6 [npu-late-result]=6
    [npu-state-no-reset]=0 [npu-lane-no-reset]=6 [npu-bank-no-reset]=null
    [npu-reset-to-int16]=null [npu-last-weight-no-reset]=null [npu-activations-no-reset]=null
)

run() { "$LOCKSTEP" run --json --trace "$SCRATCH/run.trace" "$@"; }

compares_every_space() {
    row_sums | npu_case "$SCRATCH/sums"
    expect_exit 0 run "$SCRATCH/sums" --audit-every 1
    expect_json '.retired == 275 and
        .compared == {weight: 256, activation: 16, mode: 2, acc: 16, result: 16}'
}

timing_follows_the_seed_alone() {
    cycles() { run "$SCRATCH/tour" --timing-seed "$1" | jq -e .cycles; }
    [ "$(cycles 0)" -eq "$(cycles 0)" ]
    [ "$(cycles 0)" -ne "$(cycles 1)" ]
}

our_own_stalls_are_no_hang() {
    expect_exit 0 run --dut demo-npu --seed 1 --length 20000 --hang-cycles 8
}

resets_land_inside_the_output() {
    for seed in {1..20}; do
        expect_exit 0 run --dut demo-npu --seed "$seed" --events-out "$SCRATCH/events.$seed"
    done
    # A reset that comes with lanes handed over and the instruction not done.
    grep -hB1 -w reset "$SCRATCH"/events.* | grep -w result
}

stops_at_the_cycle_limit() {
    expect_exit 2 run "$SCRATCH/tour" --max-cycles 50
    expect_json '.verdict == "incomplete"'
}

# The program ends soon after the instruction, since some bugs wait for the right backpressure.
is_caught() {
    local name=$1 index=${FIRST_WRONG[$1]}
    head -n $((${index/null/0} + 1)) "$SCRATCH/tour/prog_0.hex" | npu_case "$SCRATCH/$name"
    for seed in {1..50}; do
        run "$SCRATCH/$name" --mutant "$name" --timing-seed "$seed" >"$SCRATCH/out" || true
        ! grep -q '"verdict": "diverged"' "$SCRATCH/out" || break
    done
    # shellcheck disable=SC2016 # These are jq's variables.
    expect_json --arg name "$name" --argjson index "$index" --slurpfile all "$MUTANTS" '
        .divergence as $found | $all[0][] | select(.name == $name) |
        $found != null and $found.index == $index and
        $found.kind == (.kind // $found.kind) and $found.space == (.space // $found.space)'
}

MUTANTS=rtl_bind/demo_npu/mutants.json
check "the first known answer passes with every space compared" compares_every_space
check "the tour of the mutants passes on the clean RTL" expect_exit 0 run "$SCRATCH/tour"
check "timing follows the seed alone, 0 included" timing_follows_the_seed_alone
check "the driver's own stalls are no hang" our_own_stalls_are_no_hang
check "generated programs pass, with resets inside OUTPUT_ST" resets_land_inside_the_output
check "the cycle limit gives incomplete" stops_at_the_cycle_limit
for name in $(jq -r '.[].name' "$MUTANTS"); do
    check "$name is caught at its instruction" is_caught "$name"
done
