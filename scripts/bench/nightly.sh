#!/usr/bin/env bash
# The nightly targets, each within one run. It needs two idle cores, since it measures wall time.
set -euo pipefail
cd "$(dirname "$0")/../.."
lockstep=${LOCKSTEP:-build/lockstep}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The fastest of three runs of the whole command, in seconds.
time_night() {
    local start
    for _ in 1 2 3; do
        rm -rf "$scratch/night"
        start=$EPOCHREALTIME
        "$lockstep" nightly "$@" -o "$scratch/night" >>"$scratch/log" 2>&1 ||
            { tail "$scratch/log" >&2 && exit 1; }
        echo "$start $EPOCHREALTIME"
    done | awk '{t = $2 - $1} NR == 1 || t < best {best = t} END {print best}'
}

# report NAME VALUE UNIT CONDITION, where CONDITION is such as ">= 1.8".
report() {
    awk -v name="$1" -v unit="$3" -v target="$4" "BEGIN {value = $2
        printf \"%-52s %7.2f %-3s target %-7s %s\\n\", name, value, unit, target,
            (value $4) ? \"met\" : \"MISSED\"}"
}

"$lockstep" nightly --seeds 1 -o "$scratch/first" >/dev/null 2>&1

for workload in "demo-otpu ${OTPU_SEEDS:-200}" "demo-npu ${NPU_SEEDS:-2000}"; do
    read -r dut seeds <<<"$workload"
    one=$(time_night --dut "$dut" --seeds "1..$seeds" -j 1)
    two=$(time_night --dut "$dut" --seeds "1..$seeds" -j 2)
    report "nightly: two cores over one, $dut, $seeds seeds" "$one / $two" x ">= 1.8"
    # So short a program is all overhead: generating, starting, auditing and recording.
    tiny=$(time_night --dut "$dut" --seeds 1..200 --length 25 -j 1)
    report "nightly: overhead per case, $dut" "1000 * $tiny / 200" ms "< 50"
done
report "nightly: builds with nothing changed" "$(grep -ci building "$scratch/log")" "" "== 0"
