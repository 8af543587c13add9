#!/usr/bin/env bash
# The wrapped NPU inside a testbench of its own: what may be left unfinished, and exact replay.
source scripts/test_lib.sh
source rtl_bind/npu/tests/npu_programs.sh

make_soc
queue_filler >"$SCRATCH/fill.hex"
export LOCKSTEP_TRACE=$SCRATCH/passive.trace

build_testbench() {
    local flags
    read -ra flags < <("$LOCKSTEP" flags --dut "$SCRATCH/soc/soc.json")
    "${VERILATOR:-verilator}" --binary -Wall --top-module soc_tb --Mdir "$SCRATCH/tb" \
        -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0' "$SCRATCH"/soc/*.sv "${flags[@]}"
}

bench() { "$SCRATCH/tb/Vsoc_tb" "$@" "+program=$SCRATCH/fill.hex"; }

# fails PATTERN PLUSARG...
fails() {
    if bench "${@:2}" >"$SCRATCH/out" 2>"$SCRATCH/err"; then return 1; fi
    expect_text "$1"
}

passes_through_resets() {
    expect_exit 0 bench +runs=3
    expect_text '39 instructions'
}

only_backpressure_excuses() {
    fails incomplete +ending=early
    head -n 5 "$SCRATCH/fill.hex" >"$SCRATCH/short.hex"
    expect_exit 0 bench +ending=held "+program=$SCRATCH/short.hex"
}

a_refusal_is_no_pass() {
    fails 'incomplete|hang' +bug=dead
    fails 'incomplete|hang' +bug=dies-after-nop "+program=$SCRATCH/twice.hex"
}

# The testbench's first reset has 2 cycles and the driver's 4; all later timing is the same.
replays_to_the_cycle() {
    fails "$2" "+bug=$1" "+program=$SCRATCH/twice.hex"
    echo "{\"extends\": \"soc.json\", \"plusargs\": [\"+bug=$1\"]}" >"$SCRATCH/soc/bug.json"
    for seed in 1 2; do
        expect_exit 1 "$LOCKSTEP" replay "$LOCKSTEP_TRACE" --dut "$SCRATCH/soc/bug.json" --json \
            --timing-seed "$seed"
        expect_json '.replay.outcome == "same" and .divergence.index == .replay.recorded.index and
            .divergence.cycle == .replay.recorded.cycle + 2'
    done
    expect_exit 0 "$LOCKSTEP" replay "$LOCKSTEP_TRACE" --dut "$SCRATCH/soc/soc.json"
}

each_run_has_its_own_verdict() {
    LOCKSTEP_KEEP_GOING=1 fails wrapper-wrong-result +bug=flips-result +runs=3
    [ "$(grep -c 'signature.*wrapper-wrong-result' "$SCRATCH/err")" -eq 3 ]
}

cat "$SCRATCH/fill.hex" "$SCRATCH/fill.hex" >"$SCRATCH/twice.hex"
check "the probe adds no warning to the build" build_testbench
check "the correct design passes, through resets" passes_through_resets
check "only the testbench's backpressure excuses unfinished work" only_backpressure_excuses
check "an offer that is never taken is no pass" a_refusal_is_no_pass
check "a word lost in the FIFO diverges, and replays to the cycle" \
    replays_to_the_cycle loses-when-full control
check "so does a bug that needs a stall" replays_to_the_cycle overwrites-result wrapper-result-changed
check "so does one that needs an idle gap" replays_to_the_cycle late-result wrapper-
check "a run can go on after a divergence, from the next reset" each_run_has_its_own_verdict
