#!/usr/bin/env bash
# No false alarm in the core's other configurations, each of which needs a build.
source scripts/test_lib.sh

run() { "$LOCKSTEP" run --json --dut demo-otpu --trace "$SCRATCH/run.trace" "$@"; }

passes_every_hardware_vector() {
    local count=0 file
    for file in "$SHARED"/vectors/{model,rtl}/*/case.json; do
        [ "$(jq .hardware "$file")" = true ] || continue
        expect_exit 0 run "$(dirname "$file")"
        count=$((count + 1))
    done
    [ $count -gt 0 ]
}

passes_generated_programs() {
    LOCKSTEP=$LOCKSTEP expect_exit 0 scripts/soak.sh 40
    [ "$(grep -c '^demo-otpu.*10 of 10 passed' "$SCRATCH/out")" -eq 4 ]
}

# Slice 0's GATHER overtakes its WAITW, so slice 1 halts before the model has reached the GATHER.
lets_a_slice_halt_while_another_waits() {
    mkdir "$SCRATCH/early"
    printf '%s\n' 'GATHER dst=100 src=0 cols=8 slice_stride=8' HALT >"$SCRATCH/early/prog_1.s"
    sed '1i WAITW dst=50 src=0 eq value=1' "$SCRATCH/early/prog_1.s" >"$SCRATCH/early/prog_0.s"
    echo '200 0 1' >"$SCRATCH/early/poke_0.txt"
    expect_exit 0 run "$SCRATCH/early" --set S=2 --set MCOLS=4 --set ACT_ROWS=8
}

check_shared "every hardware vector passes" passes_every_hardware_vector
check "generated programs pass in four configurations, out of order" passes_generated_programs
check "a slice may halt while another awaits the host" lets_a_slice_halt_while_another_waits
