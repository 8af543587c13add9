#!/bin/bash
source scripts/test_lib.sh

seeds_repeat_and_differ() {
    for isa in otpu npu; do
        expect_exit 0 "$LOCKSTEP" gen --isa $isa --seed 7 -o "$SCRATCH/$isa-a"
        expect_exit 0 "$LOCKSTEP" gen --isa $isa --seed 7 -o "$SCRATCH/$isa-b"
        expect_exit 0 "$LOCKSTEP" gen --isa $isa --seed 8 -o "$SCRATCH/$isa-c"
        diff -r "$SCRATCH/$isa-a" "$SCRATCH/$isa-b"
        expect_exit 1 cmp "$SCRATCH/$isa-a/prog_0.hex" "$SCRATCH/$isa-c/prog_0.hex"
    done
}
check "a seed gives the same case again, and another seed another" seeds_repeat_and_differ

written_cases_run() {
    expect_exit 0 "$LOCKSTEP" gen --isa otpu --seed 1 --length 5000 --set S=2 -o "$SCRATCH/two" --json
    expect_json '.verdict == "pass" and .config.S == 2 and .config.PAIR'
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/two" --json
    expect_json '.retired == 10000'
    expect_exit 0 "$LOCKSTEP" gen --isa npu --seed 1 --length 5000 --portable -o "$SCRATCH/npu"
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/npu" --json
    expect_json '.retired == 5000'
}
check "a written case executes --length instructions on each slice" written_cases_run

text_is_the_same_program() {
    "$LOCKSTEP" gen --seed 3 --junk -o "$SCRATCH/hex"
    "$LOCKSTEP" gen --seed 3 --junk --text -o "$SCRATCH/text"
    test -s "$SCRATCH/text/prog_0.s"
    "$LOCKSTEP" model "$SCRATCH/hex" --effects 0 >"$SCRATCH/hex.txt"
    "$LOCKSTEP" model "$SCRATCH/text" --effects 0 | cmp - "$SCRATCH/hex.txt"
}
check "--text writes the same program as assembly" text_is_the_same_program

workloads_repeat() {
    "$LOCKSTEP" gen --seed 1 --workload attention --length 1000 -o "$SCRATCH/attention"
    expect_exit 0 "$LOCKSTEP" model "$SCRATCH/attention" --json
    expect_json '.retired > 900 and .retired < 1010'
}
check "--workload repeats a kernel up to --length" workloads_repeat

refused() {
    local message=$1
    shift
    expect_exit 2 "$LOCKSTEP" gen "$@" -o "$SCRATCH/refused"
    expect_text "$message"
    test ! -e "$SCRATCH/refused"
}
check "a missing seed is refused" refused 'needs --seed'
check "an unknown ISA is refused" refused 'otpu or npu' --seed 1 --isa gpu
check "an unknown workload is refused" refused 'has gemm' --seed 1 --isa npu --workload mlp
check "a length of 0 is refused" refused 'at least 1' --seed 1 --length 0
check "too great a length is refused" refused 'at most' --seed 1 --length 99999999999
check "too small a TMEM is refused" refused 'TMEM_WORDS of at least' --seed 1 --set TMEM_WORDS=16
check "a workload that does not fit is refused" refused 'larger memories' --seed 1 \
    --workload mlp --set ACT_BLOCKS=1
