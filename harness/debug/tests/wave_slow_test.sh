#!/usr/bin/env bash
source harness/debug/tests/record_lib.sh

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

check "replay --wave writes just the cycles around the divergence" writes_waves_of_those_cycles_alone
