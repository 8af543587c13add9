#!/usr/bin/env bash
# What checking costs: a lockstep run against the same design built with no probes, in CPU time.
set -euo pipefail
source scripts/bench/verdicts.inc
workloads=${LOCKSTEP_SHARED:-../shared}/bench

# overhead NAME TARGET CASE
overhead() {
    "$COST" bare 0 "$3" >/dev/null # These two build the designs.
    "$COST" probed 0 "$3" >/dev/null
    side_by_side 10 bare "$3" probed "$3"
    at_most "overhead, $1" "$(percent_more .seconds)" "$2" %
}

build/lockstep gen --isa npu --seed 1 --length 200000 -o "$scratch/npu" >/dev/null
build/lockstep gen --isa otpu --seed 1 --length 20000 -o "$scratch/otpu" >/dev/null
overhead "demo-npu, generated" 25 "$scratch/npu"
overhead "demo-otpu, generated" 5 "$scratch/otpu"
for folder in "$workloads"/*/; do
    [ ! -d "$folder" ] || overhead "demo-otpu, $(basename "$folder")" 5 "$folder"
done
[ -d "$workloads" ] || echo "the workloads: skipped, no $workloads"
exit "$MISSED"
