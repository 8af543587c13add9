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

# mutants_agree DUT STEP: tries every STEPth mutant.
# One build holds every mutant. Runs in which a mutant does not show stand for the clean design.
# A port's first value differs between the kernels, so the mutant that leaves one alone is left out.
mutants_agree() {
    local name
    for name in $("$LOCKSTEP" mutants --json | jq -r --arg dut "$1" \
        '.mutants[] | select(.dut == $dut and (.set | length) == 0) | .name' |
        grep -v npu-lane-no-reset | sed -n "1~$2p"); do
        same_on_both_kernels --dut "$1" --mutant "$name" --seed 1 --length 100
        jq -r .verdict "$SCRATCH/out" >>"$SCRATCH/$1.verdicts"
    done
    grep -qx pass "$SCRATCH/$1.verdicts"
    grep -qx diverged "$SCRATCH/$1.verdicts"
}

clean_runs_agree() {
    for seed in {1..20}; do
        same_on_both_kernels --seed "$seed" "$@"
        expect_json '.verdict == "pass"'
    done
}

check "demo-npu agrees between the kernels" mutants_agree demo-npu 1
if [ -z "${THOROUGH:-}" ]; then
    check "demo-otpu agrees between the kernels" mutants_agree demo-otpu 4
    exit
fi

# `make systemc-test` adds these, each of which needs builds of its own.
sed 's|1ns / 1ps|1ns / 1ns|' rtl_bind/npu/tests/pipelined/npu.sv >"$SCRATCH/npu.sv"
check "every mutant of demo-otpu agrees" mutants_agree demo-otpu 1
check "the clean demo-npu agrees" clean_runs_agree --dut demo-npu
check "the clean demo-otpu agrees on two slices" clean_runs_agree --dut demo-otpu --set S=2
check "an NPU with a coarser timescale agrees" \
    clean_runs_agree --dut npu --rtl "$SCRATCH/npu.sv" --ports-only
