#!/usr/bin/env bash
# What checking costs: a lockstep run against the same design built with no probes, in CPU time.
set -euo pipefail
source scripts/bench/verdicts.inc
workloads=${LOCKSTEP_SHARED:-../shared}/bench

# overhead NAME TARGET COST_ARGUMENT...
overhead() {
    at_most "overhead, $1" "$("$COST" "${@:3}" | jq '100 * (.probed_seconds / .bare_seconds - 1)')" "$2" %
}

overhead "demo-npu, generated" 25 npu 5 300000
overhead "demo-otpu, generated" 5 otpu 5 20000
for folder in "$workloads"/*/; do
    [ ! -d "$folder" ] || overhead "demo-otpu, $(basename "$folder")" 5 otpu 3 "$folder"
done
[ -d "$workloads" ] || echo "the workloads: skipped, no $workloads"
exit "$MISSED"
