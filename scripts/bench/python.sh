#!/usr/bin/env bash
# How many instructions the examples' Python models check in a second of wall time, RTL included.
set -euo pipefail
source scripts/bench/verdicts.inc
LENGTH=100000

for example in npu_relu npu_32x32; do
    run=(build/lockstep run --dut "rtl_bind/examples/$example/binding.json")
    "${run[@]}" --seed 1 >/dev/null
    build/lockstep gen --reference rtl_bind/examples/$example/*.py --portable --seed 1 \
        --length $LENGTH -o "$scratch/$example" >/dev/null
    start=$EPOCHREALTIME
    "${run[@]}" "$scratch/$example" >/dev/null
    at_least "Python model, $example" "$(jq -n "$LENGTH / ($EPOCHREALTIME - $start)")" 20000 /s
done
exit "$MISSED"
