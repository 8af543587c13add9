#!/usr/bin/env bash
# No false alarm: the clean core passes programs that take unusual paths.
source scripts/test_lib.sh

run() { "$LOCKSTEP" run --json --dut demo-otpu --trace "$SCRATCH/run.trace" "$@"; }

passes_an_audit_after_each_instruction() {
    expect_exit 0 run --seed 1 --audit-every 1
    expect_json '.audited > 65536 * 10 and ([.compared | .reg, .tmem, .dram, .act, .acc] | min > 0)'
}

# The generator avoids these, since the original openTPU gets them wrong.
follows_the_specification_where_mm_rows_overlap() {
    mkdir "$SCRATCH/overlap"
    seq 1000 1100 >"$SCRATCH/overlap/dram_0.bin"
    truncate -s 512 "$SCRATCH/overlap/dram_0.bin"
    cat >"$SCRATCH/overlap/prog_0.s" <<'END'
LD dst=0 src=0 words=128
QACT src=0 rows=3 kb=1 srs=33
MM int8 out=0 weights=0 m=3 n=7 kb=1 ors=2 rs=32 unit acc rmax
MM int8 out=20 weights=0 m=3 n=7 kb=1 ors=0 rs=32 unit acc
HALT
END
    expect_exit 0 run "$SCRATCH/overlap"
    expect_json '.compared.acc >= 42'
}

# DRAM holds 8,191 NOPs and a HALT.
loads_the_longest_chain_without_a_hang() {
    mkdir "$SCRATCH/chain"
    truncate -s $((8191 * 32 + 3)) "$SCRATCH/chain/dram_0.bin"
    printf '\1' >>"$SCRATCH/chain/dram_0.bin"
    printf '%s\n' 'LI rd=r1 value=8192' 'HALT chain program=r0 count=r1' >"$SCRATCH/chain/prog_0.s"
    expect_exit 0 run "$SCRATCH/chain" --hang-cycles 1000
    expect_json '.retired == 8194'
}

refuses_a_block_smaller_than_a_beat() {
    expect_exit 125 run --seed 1 --set D=16
    expect_text 'needs D to be 32 or more'
}

check "an audit after each instruction passes" passes_an_audit_after_each_instruction
check "the longest CHAIN is no hang" loads_the_longest_chain_without_a_hang
check "a D under 32 is refused" refuses_a_block_smaller_than_a_beat
check "MM rows may overlap" follows_the_specification_where_mm_rows_overlap
