#!/usr/bin/env bash
# shellcheck disable=SC2016 # The $ names are jq's.
source scripts/test_lib.sh

# write_case NAME INSTRUCTION...
write_case() {
    mkdir -p "$SCRATCH/$1"
    printf '%s\n' "${@:2}" >"$SCRATCH/$1/prog_0.s"
}

# A-B is B-A while both are zero. Only word 107 is not, and the inner loop meets it on its 8th pass:
# instruction 1 + 1 + 2 * (1 + 3 * 2 + 1) + 1 + 2 = 21. The last FILL hides the damage.
swapped_case() {
    write_case swapped 'VOP FILL dst=107 b_imm imm=1.0 rows=1 cols=1' 'LOOP count=5 body=4' \
        'LOOP count=3 body=2' 'VOP RSUB dst=r1+200 a=r1+100 b_imm imm=0.0 rows=1 cols=1' \
        'ADDI rd=r1 value=r1+1' NOP "$@" HALT
}

black_box_names_the_iteration() {
    swapped_case
    expect_exit 1 "$LOCKSTEP" bisect "$SCRATCH/swapped" --black-box --mutant vpu-rsub-swapped --json
    expect_json '(.divergence | .index == 21 and .iterations == [2, 1] and .location.word == 207
        and .expected == "0xbf800000" and .actual == "0x3f800000")
        and (.bisect | .passing_prefix == 21 and .failing_prefix == 22 and .masked == false)'
}

black_box_finds_a_masked_failure() {
    swapped_case 'VOP FILL dst=200 b_imm imm=2.0 rows=1 cols=15'
    expect_exit 1 "$LOCKSTEP" bisect "$SCRATCH/swapped" --black-box --mutant vpu-rsub-swapped
    expect_text 'first 21 executed instructions pass, and the first 22 fail'
    expect_text 'The whole program passes'
}

black_box_tells_a_hang_from_a_limit() {
    write_case hang 'LD dst=0 src=0 words=4' 'VOP ADD rows=0 cols=4' NOP HALT
    expect_exit 1 "$LOCKSTEP" bisect "$SCRATCH/hang" --black-box --mutant vpu-empty-hangs --json
    expect_json '.divergence | .kind == "hang" and .index == 1'
    swapped_case
    expect_exit 2 "$LOCKSTEP" bisect "$SCRATCH/swapped" --black-box --mutant vpu-empty-hangs \
        --max-cycles 40 --json
    expect_json '.verdict == "incomplete"'
}

# Generated programs have chains, waits and collectives.
black_box_agrees_with_the_live_check() {
    for seed in 1 2 3; do
        "$LOCKSTEP" gen --isa otpu --seed $seed --length 400 -o "$SCRATCH/case"
        local status=0
        "$LOCKSTEP" run "$SCRATCH/case" --mutant "$1" --trace "$SCRATCH/t" --json \
            >"$SCRATCH/live.json" || status=$?
        expect_exit $status "$LOCKSTEP" bisect "$SCRATCH/case" --black-box --mutant "$1" --json
        expect_json --slurpfile live "$SCRATCH/live.json" \
            '.divergence.index == $live[0].divergence.index and .bisect.runs > 2'
    done
}

black_box_refuses_an_illegal_program() {
    write_case illegal NOP 'LD src=1 words=1' HALT
    expect_exit 2 "$LOCKSTEP" bisect "$SCRATCH/illegal" --black-box --json
    expect_json '.verdict == "illegal" and .fault.index == 1'
}

npu_is_seen_through_its_ports() {
    expect_exit 1 "$LOCKSTEP" bisect traces/npu-accumulator.trace --black-box --json
    expect_json '.bisect.method == "ports" and .divergence.space == "result"'
}

plain_divergence_is_named() {
    swapped_case
    expect_exit 1 "$LOCKSTEP" bisect "$SCRATCH/swapped" --mutant vpu-rsub-swapped --json
    expect_json '.divergence.index == 21 and .bisect.method == "live"'
    expect_exit 0 "$LOCKSTEP" bisect "$SCRATCH/swapped"
}

# The mutant flips a bit on its way into the array, so the writer must have been running then.
corruption_is_dated() {
    expect_exit 1 "$LOCKSTEP" bisect traces/otpu-storage.trace --json
    expect_json '.divergence | .index as $writer | .corruption.cycle as $cycle
        | .kind == "storage" and (.corruption.in_flight | any(.index == $writer))
        and (.timeline[] | select(.index == $writer) | .start <= $cycle and $cycle <= .done)'
}

# The mutant flips bit 0 of this value in the last lane. The COPY then overwrites the evidence.
victim_leads_to_the_corruption() {
    write_case victim 'VOP FILL dst=0 b_imm imm=0x3f8014a0 rows=1 cols=8' 'LOOP count=100 body=1' NOP \
        'VOP COPY dst=0 a=0 rows=1 cols=8' HALT
    expect_exit 1 "$LOCKSTEP" run "$SCRATCH/victim" --mutant tmem-silent-flip --trace "$SCRATCH/t" --json
    expect_json '.divergence | .kind == "value" and .index == 102'
    expect_exit 1 "$LOCKSTEP" bisect "$SCRATCH/t" --json
    expect_json '.divergence | .kind == "storage" and .index == 0 and .corruption.cycle < 30'
}

check "a black box's first wrong instruction is found within nested loops" black_box_names_the_iteration
check "a failure that is overwritten later is still found" black_box_finds_a_masked_failure
check "a black box's hang is told from a cycle limit" black_box_tells_a_hang_from_a_limit
check "the black box and the live check agree" black_box_agrees_with_the_live_check vpu-rsub-swapped
check "an illegal program is refused" black_box_refuses_an_illegal_program
check "an NPU black box is checked through its ports" npu_is_seen_through_its_ports
check "a plain divergence is just named" plain_divergence_is_named
check "silent corruption is dated" corruption_is_dated
check "a victim leads back to the corruption" victim_leads_to_the_corruption
