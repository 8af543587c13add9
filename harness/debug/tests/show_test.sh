#!/usr/bin/env bash
# shellcheck disable=SC2016 # The $ names are jq's.
source scripts/test_lib.sh

names_a_missed_dependence() {
    expect_exit 0 "$LOCKSTEP" show traces/otpu-missed-dependence.trace --json
    expect_json '.explanation.stale | .index < 3 and .explains == .of and .slack < 0'
    expect_exit 0 "$LOCKSTEP" show traces/otpu-missed-dependence.trace
    expect_text 'what the model gives on a stale operand'
    expect_text '^  DMA +0 LD +\|.*='
    expect_text 'X.*\| blamed'
}

names_a_pattern_and_no_dependence() {
    mkdir "$SCRATCH/lane"
    printf '%s\n' 'VOP FILL dst=0 b_imm imm=1.0 rows=3 cols=11 drs=11' HALT >"$SCRATCH/lane/prog_0.s"
    expect_exit 1 "$LOCKSTEP" run "$SCRATCH/lane" --mutant vpu-drops-last-lane --trace "$SCRATCH/t"
    expect_exit 0 "$LOCKSTEP" show "$SCRATCH/t" --json
    expect_json '.explanation | .patterns[0].name == "last-column" and .stale == null
        and .map[1:] == ["     0 ..........o", "     1 ..........o", "     2 ..........o"]'
}

names_the_culprit() {
    expect_exit 0 "$LOCKSTEP" show traces/otpu-early-overwrite.trace
    expect_text '^  culprit '
    expect_text '\| culprit$'
}

next_commands_can_be_pasted() {
    local odd="$SCRATCH/it's \$HOME; a trace.trace"
    expect_exit 1 "$LOCKSTEP" run --dut demo-npu --mutant npu-wrong-bank --seed 1 --trace "$odd"
    expect_exit 0 "$LOCKSTEP" show "$odd"
    bash -c "$(grep ' shrink ' "$SCRATCH/out")"
    expect_exit 0 "$LOCKSTEP" show "${odd%.trace}-small.trace"
    [ "$(grep -c ' shrink ' "$SCRATCH/out")" = 0 ]
}

extracted_case_fails_again() {
    expect_exit 0 "$LOCKSTEP" show traces/otpu-accumulator.trace --extract "$SCRATCH/x" "$@"
    expect_exit 1 "$LOCKSTEP" replay traces/otpu-accumulator.trace --json
    local recorded
    recorded=$(jq -c '{divergence, design}' "$SCRATCH/out")
    [ -e "$SCRATCH/x/prog_0.$([ $# -eq 0 ] && echo hex || echo s)" ]
    expect_exit 1 "$LOCKSTEP" run "$SCRATCH/x" --trace "$SCRATCH/t" --json \
        --mutant "$(jq -r .design.mutant <<<"$recorded")" \
        --timing-seed "$(jq .design.timing_seed <<<"$recorded")"
    expect_json --argjson recorded "$recorded" '.divergence == $recorded.divergence'
}

refuses_bad_input() {
    head -c 200 traces/npu-weight.trace >"$SCRATCH/cut.trace"
    for command in show replay bisect "shrink -o $SCRATCH/never"; do
        for trace in cut.trace absent.trace; do
            # shellcheck disable=SC2086
            expect_exit 2 "$LOCKSTEP" $command "$SCRATCH/$trace"
            expect_text "$trace"
        done
    done
    [ ! -e "$SCRATCH/never" ]
    expect_exit 2 "$LOCKSTEP" show traces/npu-weight.trace --text
}

check "show names a missed dependence and draws the units" names_a_missed_dependence
check "show maps the tile and names its pattern" names_a_pattern_and_no_dependence
check "show names the culprit" names_the_culprit
check "the commands that show suggests can be pasted" next_commands_can_be_pasted
check "an extracted case fails alike" extracted_case_fails_again
check "a case extracted as text fails alike" extracted_case_fails_again --text
check "a missing or damaged trace is an error" refuses_bad_input
