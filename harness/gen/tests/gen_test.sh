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

added_instructions_are_issued() {
    cat >"$SCRATCH/move.c" <<'END'
#include "lockstep_isa.h"
enum { TMEM = 2 };
static const lockstep_form forms[] = {
    {"MOVE", 0x7e, 0xff,
     {{"dst", LOCKSTEP_BITS(63, 32), LOCKSTEP_ADDRESS, LOCKSTEP_BITS(11, 8), TMEM},
      {"src", LOCKSTEP_BITS(95, 64), LOCKSTEP_ADDRESS, .space = TMEM},
      {"words", LOCKSTEP_BITS(127, 96), LOCKSTEP_COUNT}}},
    {0}};
static lockstep_status step(lockstep_model *model) {
    if (!lockstep_is(model, "MOVE"))
        return lockstep_step_base(model);
    uint32_t to = lockstep_operand_value(model, "dst"), from = lockstep_operand_value(model, "src");
    for (int i = 0; i < lockstep_operand_value(model, "words"); i++)
        lockstep_put(model, TMEM, to + i, lockstep_get(model, TMEM, from + i));
    return LOCKSTEP_DONE;
}
const lockstep_isa lockstep_reference = {LOCKSTEP_ISA_VERSION, .extends = "otpu", .forms = forms,
                                         .step = step};
END
    local seed with_move=0
    for seed in {1..31}; do
        "$LOCKSTEP" gen --reference "$SCRATCH/move.c" --seed "$seed" -o "$SCRATCH/move-$seed"
        expect_exit 0 "$LOCKSTEP" model "$SCRATCH/move-$seed" --reference "$SCRATCH/move.c" --effects 0
        if grep -q '^I .* MOVE' "$SCRATCH/out"; then with_move=$((with_move + 1)); fi
    done
    [ $with_move -ge 25 ]
}
check "programs hold an instruction that a reference adds to openTPU" added_instructions_are_issued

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
