#!/usr/bin/env bash
# Under SystemC a run has the same verdict, cycles and first divergence as on the plain kernel.
source scripts/test_lib.sh

# same_on_both_kernels OPTION...: leaves the SystemC result in $SCRATCH/out.
same_on_both_kernels() {
    local kernel
    for kernel in verilator systemc; do
        "$LOCKSTEP" run --json --trace "$SCRATCH/run.trace" --kernel $kernel "$@" >"$SCRATCH/out" ||
            [ $? -eq 1 ]
        jq -e '{verdict, retired, cycles, compared, found: .divergence | {index, signature}}' \
            "$SCRATCH/out" >"$SCRATCH/$kernel.json"
    done
    diff "$SCRATCH/verilator.json" "$SCRATCH/systemc.json"
}

# One build holds every mutant. Runs in which a mutant does not show stand for the clean design.
mutants_agree() {
    local name
    for name in $("$LOCKSTEP" mutants --json | jq -r --arg dut "$1" \
        '.mutants[] | select(.dut == $dut and (.set | length) == 0) | .name' | sed -n "1~$2p"); do
        same_on_both_kernels --dut "$1" --mutant "$name" --seed 1 --length "$3"
        jq -r .verdict "$SCRATCH/out" >>"$SCRATCH/$1.verdicts"
    done
    grep -qx pass "$SCRATCH/$1.verdicts"
    grep -qx diverged "$SCRATCH/$1.verdicts"
}

check "demo-npu agrees between the kernels" mutants_agree demo-npu 1 100
check "demo-otpu agrees between the kernels" mutants_agree demo-otpu 4 100
