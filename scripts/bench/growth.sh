#!/usr/bin/env bash
# Time per instruction and memory must not grow with a run's length or its DRAM's size.
set -euo pipefail
source scripts/bench/verdicts.inc

# growth FIELD_PER SMALL LARGE: percent by which the time per instruction or cycle grew.
growth() {
    jq -s --arg per "$1" 'map(.probed_seconds / .[$per]) | 100 * (.[1] / .[0] - 1)' <<<"$2 $3"
}

for isa in npu otpu; do
    short=$("$COST" $isa 3 100000)
    long=$("$COST" $isa 1 1000000)
    at_most "$isa, time per instruction, 10^5 to 10^6" "$(growth retired "$short" "$long")" 10 %
    # The two programs differ, so this tells their mixes of instructions from our own growth.
    at_most "$isa, time per cycle, 10^5 to 10^6" "$(growth cycles "$short" "$long")" 10 %
    at_most "$isa, peak memory at 10^6" "$(jq '.peak_kib / 1024' <<<"$long")" 64 MiB
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build/lockstep gen --isa otpu --seed 1 --length 20000 -o "$scratch/case" >/dev/null
small=$("$COST" otpu 5 "$scratch/case")
large=$("$COST" otpu 5 "$scratch/case" DRAM_BYTES=$((1 << 32)))
at_most "otpu, time per instruction, 1 MiB to 4 GiB" "$(growth retired "$small" "$large")" 10 %
at_most "otpu, peak memory with 4 GiB" "$(jq '.peak_kib / 1024' <<<"$large")" 64 MiB
exit "$MISSED"
