#!/usr/bin/env bash
# shellcheck disable=SC2016 # The $ names are jq's.
source scripts/test_lib.sh

record_first_failure() {
    for seed in $(seq 20); do
        expect_exit 1 "$LOCKSTEP" run --seed "$seed" --length 1000 --trace "$SCRATCH/long.trace" \
            --json "$@" && return
    done
    return 1
}

# The shrunk case must fail alike, and be legal: the clean design passes it under any timing.
shrinks_to() {
    local most=$1 signature
    signature=$(jq -r .divergence.signature "$SCRATCH/out")
    expect_exit 0 "$LOCKSTEP" shrink "$SCRATCH/long.trace" -o "$SCRATCH/small.trace" --json
    expect_json ".shrink | .instructions <= $most and .finished"
    expect_exit 1 "$LOCKSTEP" replay "$SCRATCH/small.trace" --json
    expect_json --arg signature "$signature" '.replay.exact and .divergence.signature == $signature'
    for timing in 1 2 3; do
        expect_exit 0 "$LOCKSTEP" replay "$SCRATCH/small.trace" --mutant none --timing-seed $timing --json
        expect_json ".retired <= $most"
    done
}

# shrinks_mutant MOST DUT MUTANT [OPTION...]
shrinks_mutant() {
    record_first_failure --dut "$2" --mutant "$3" "${@:4}"
    shrinks_to "$1"
}

cuts_the_shape_and_the_data() {
    shrinks_mutant 3 demo-otpu vpu-rsub-swapped
    "$LOCKSTEP" show "$SCRATCH/small.trace" --extract "$SCRATCH/case" --text
    grep -q 'RSUB .* rows=1 cols=1' "$SCRATCH/case/prog_0.s"
    [ ! -e "$SCRATCH/case/dram_0.bin" ] || [ "$(tr -d '\0' <"$SCRATCH/case/dram_0.bin" | wc -c)" -le 8 ]
}

# The bug needs a WAITW that is held up, here by the ST behind the FILL: five instructions with HALT.
keeps_the_wait() {
    mkdir "$SCRATCH/wait"
    cat >"$SCRATCH/wait/prog_0.s" <<'END'
LI rd=r1 value=3
VOP FILL dst=2048 b_imm imm=1.0 rows=1 cols=512
ST dst=4096 src=2048 words=8
WAITW dst=0 src=64 mask=0xffffffff ne value=0
LD dst=16 src=128 words=8
VOP COPY dst=32 a=16 rows=1 cols=8
HALT
END
    printf '%s\n' "200 20 3f800000" "201 10 1" >"$SCRATCH/wait/poke_0.txt"
    expect_exit 1 "$LOCKSTEP" run "$SCRATCH/wait" --mutant sb-ld-overtakes-waitw --json \
        --trace "$SCRATCH/long.trace"
    shrinks_to 5
}

refuses_what_no_longer_fails() {
    expect_exit 2 "$LOCKSTEP" shrink traces/npu-weight.trace --mutant none -o "$SCRATCH/none.trace"
    expect_text 'nothing to shrink'
    [ ! -e "$SCRATCH/none.trace" ]
}

check "an arithmetic bug shrinks to one element" cuts_the_shape_and_the_data
check "an MM keeps the QACT that it needs" shrinks_mutant 4 demo-otpu mxu-fp4-table
check "a loop bug keeps its loop" shrinks_mutant 6 demo-otpu seq-loop-short
check "a missed dependence shrinks to a few instructions" shrinks_mutant 6 demo-otpu sb-tmem-war
check "an LD that overtakes its WAITW does not become a race" keeps_the_wait
check "a collective stays on both slices" shrinks_mutant 6 demo-otpu gather-wrong-slice --set S=2
check "an NPU sum keeps its two loads" shrinks_mutant 5 demo-npu npu-last-column-skipped
check "a bug that needs backpressure shrinks under other stalls" shrinks_mutant 5 demo-npu npu-dropped-lane
check "a trace that no longer fails is refused" refuses_what_no_longer_fails
