#!/usr/bin/env bash
# The command itself under ASan and UBSan: DPI calls, forked runs, snapshots, a night and a model.
. scripts/test_lib.sh
LOCKSTEP=$ROOT/build/sanitized/lockstep
# A report from any process, a forked one too, goes to a file. Most of them exit with memory in use.
export ASAN_OPTIONS=log_path=$SCRATCH/report:detect_leaks=0 UBSAN_OPTIONS=log_path=$SCRATCH/report
cd "$SCRATCH" || exit

# clean CODE ARGUMENT...
clean() {
    local status=0
    expect_exit "$1" "$LOCKSTEP" "${@:2}" || status=$?
    if cat report.* 2>/dev/null; then return 1; fi
    return $status
}

runs() {
    clean 0 run --seed 1 --events-out events.gz
    clean 0 run --seed 2 --set S=2
    clean 0 run --seed 3 --dut demo-npu
}

debugging() {
    clean 1 run --seed 1 --mutant fp-tie-away --trace bug.trace
    clean 0 show bug.trace
    clean 0 shrink bug.trace -o small.trace
    clean 1 replay small.trace
    clean 1 bisect "$ROOT/traces/otpu-storage.trace"
}

nights() {
    echo '{"memory": "999999G"}' >plan.json # ASan's shadow counts as memory.
    clean 1 nightly --plan plan.json --dut demo-npu --mutant npu-dropped-lane --seeds 1..8 -o first
    clean 0 nightly --plan plan.json --dut demo-npu --seeds 20..32 --baseline first -o second
    clean 0 nightly --plan plan.json --dut demo-otpu --seeds 20..28 -o third
    clean 1 report first -o merged
    clean 0 grade --plan plan.json --dut demo-npu --written --seeds 1..2 -o score
}

users_models() {
    local examples=$ROOT/rtl_bind/examples
    clean 0 run --seed 1 --dut "$examples/npu_relu/binding.json" --reference "$examples/npu_relu/relu.c"
    clean 0 run --seed 1 --dut "$examples/divcrc/binding.json"
}

# This build is clang's, and the plain one GCC's.
seeds_do_not_depend_on_the_compiler() {
    for isa in otpu npu; do
        for seed in $(seq 31); do
            "$ROOT/build/lockstep" gen --isa $isa --seed "$seed" -o plain
            clean 0 gen --isa $isa --seed "$seed" -o sanitized
            diff -rq plain sanitized
        done
    done
}

check "a seed gives the same case under either compiler" seeds_do_not_depend_on_the_compiler
check "runs of both designs" runs
check "show, shrink, replay and bisect" debugging
check "nights, their merge, and grading" nights
check "models in C and in Python" users_models
