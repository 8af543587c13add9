#!/usr/bin/env bash
# shellcheck disable=SC2016 # The $ names are jq's.
source scripts/test_lib.sh

record() {
    expect_exit 1 "$LOCKSTEP" run --length 1000 --trace "$SCRATCH/night.trace" --json "$@"
    cp "$SCRATCH/out" "$SCRATCH/recorded.json"
}

# first_failure OPTION...: records the first seed that diverges.
first_failure() {
    for seed in $(seq 20); do
        record --seed "$seed" "$@" && return
    done
    return 1
}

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

writes_waves_of_those_cycles_alone() {
    first_failure --dut demo-npu --mutant npu-last-column-skipped
    expect_exit 1 "$LOCKSTEP" replay "$SCRATCH/night.trace" --wave "$SCRATCH/new dir/w.fst" --json
    expect_json '.replay.exact and .wave.marked_cycle == .divergence.cycle
        and .wave.last_cycle - .wave.first_cycle < 200'
    fst2vcd "$SCRATCH/new dir/w.fst" >"$SCRATCH/w.vcd"
    local first last marker signals=0
    read -r first last < <(sed -n 's/^#//p' "$SCRATCH/w.vcd" | sed -n '1p;$p' | xargs)
    marker=$(awk '/^\*/ { print $2 }' "$SCRATCH/new dir/w.gtkw")
    expect_json ".wave | .first_cycle * 10 == $first and .last_cycle * 10 + 5 >= $last
        and .marked_cycle * 10 == $marker and $marker < $last"
    while read -r signal; do
        grep -qF " $signal " "$SCRATCH/w.vcd"
        signals=$((signals + 1))
    done < <(sed -n 's/\[[0-9]*:0]$//; s/^TOP.*\.//p' "$SCRATCH/new dir/w.gtkw")
    [ "$signals" -ge 5 ]
}

# commit_edit SED_SCRIPT SUBJECT
commit_edit() {
    sed -i "$1" npu.sv
    git -c user.name=test -c user.email=test@example.invalid commit -qam "$2"
}

git_finds_the_commit_at_fault() {
    git init -q "$SCRATCH/repo"
    cd "$SCRATCH/repo"
    cp "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" .
    git add npu.sv
    commit_edit '1s/$/ /' good
    commit_edit 's/^endmodule/endmodul/' "does not build"
    commit_edit 's/^endmodul/endmodule/' mended
    commit_edit 's/row_sum\[r\] += /row_sum[r] ^= /' "at fault"
    commit_edit '1s/$/ /' later
    first_failure --dut npu --rtl npu.sv
    git bisect start HEAD HEAD~4
    git bisect run "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    [ "$(git log -1 --format=%s refs/bisect/bad)" = "at fault" ]

    git bisect reset
    git checkout -q HEAD~2
    expect_exit 0 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    expect_text "design has changed"
    git checkout -q HEAD~1
    expect_exit 125 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
    rm npu.sv
    expect_exit 125 "$LOCKSTEP" replay --git-bisect "$SCRATCH/night.trace"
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
check "replay --wave writes just the cycles around the divergence" writes_waves_of_those_cycles_alone
check "git bisect run finds the commit at fault" git_finds_the_commit_at_fault
check "replay --git-bisect skips another failure and aborts on bad usage" speaks_gits_other_codes
check "no output replaces the trace being read" keeps_its_input
