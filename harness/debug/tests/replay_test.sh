#!/usr/bin/env bash
# shellcheck disable=SC2016 # The $ names are jq's.
source harness/debug/tests/record_lib.sh

is_cycle_exact_with_host_writes() {
    first_failure --dut demo-otpu --mutant sb-ld-overtakes-waitw --timing-seed 77
    expect_exit 1 "$LOCKSTEP" replay "$SCRATCH/night.trace" --json
    expect_json --slurpfile old "$SCRATCH/recorded.json" '.divergence == $old[0].divergence and
        .cycles == $old[0].cycles and (.replay | .outcome == "same" and .exact and .rtl_changed == false)'
}

tells_same_different_and_gone() {
    local trace=traces/otpu-accumulator.trace
    expect_exit 1 "$LOCKSTEP" replay $trace --timing-seed 99 --json
    expect_json '.replay | .outcome == "same" and .exact == false'
    expect_exit 1 "$LOCKSTEP" replay $trace --mutant dma-ld-last-word
    expect_text '^different: '
    expect_exit 0 "$LOCKSTEP" replay $trace --mutant none
    expect_text '^gone: '
    expect_exit 2 "$LOCKSTEP" replay $trace --max-cycles 10 --json
    expect_json '.verdict == "incomplete" and .replay.outcome == "unknown"'
}

says_which_design_stands_in() {
    "$LOCKSTEP" gen --isa npu --seed 1 -o "$SCRATCH/case"
    expect_exit 1 "$LOCKSTEP" run "$SCRATCH/case" --mutant npu-wrong-bank --trace "$SCRATCH/t" \
        --events-out "$SCRATCH/events"
    expect_exit 1 "$LOCKSTEP" check "$SCRATCH/case" --events "$SCRATCH/events" --trace "$SCRATCH/t"
    expect_exit 0 "$LOCKSTEP" replay "$SCRATCH/t"
    expect_text 'names no design, so this uses demo-npu'
}

speaks_gits_other_codes() {
    local trace=traces/npu-accumulator.trace
    expect_exit 125 "$LOCKSTEP" replay --git-bisect $trace --mutant npu-wrong-bank
    expect_exit 128 "$LOCKSTEP" replay --git-bisect "$SCRATCH/absent.trace"
    expect_exit 128 "$LOCKSTEP" replay --git-bisect $trace --dut no-such-design
    expect_exit 128 "$LOCKSTEP" replay --git-bisect $trace --no-such-option
    expect_exit 128 "$LOCKSTEP" replay --git-bisect $trace --offline
}

keeps_its_input() {
    cp traces/npu-weight.trace "$SCRATCH/mine.trace"
    expect_exit 2 "$LOCKSTEP" replay "$SCRATCH/mine.trace" --wave "$SCRATCH/./mine.trace"
    expect_exit 2 "$LOCKSTEP" shrink "$SCRATCH/mine.trace" -o "$SCRATCH/mine.trace"
    cmp traces/npu-weight.trace "$SCRATCH/mine.trace"
}

check "replay is cycle-exact, stalls and host writes included" is_cycle_exact_with_host_writes
check "replay tells same, different and gone" tells_same_different_and_gone
check "replay says which design stands in for none" says_which_design_stands_in
check "replay --git-bisect skips another failure and aborts on bad usage" speaks_gits_other_codes
check "no output replaces the trace being read" keeps_its_input
