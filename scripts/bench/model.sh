#!/usr/bin/env bash
# Prints the speed of `lockstep model` on each workload against openTPU's Python simulator, whose
# published time is scaled to this machine by a gzip yardstick. Exits 1 if a target is missed.
set -euo pipefail
export LC_ALL=C
LOCKSTEP=${LOCKSTEP:-build/lockstep}
WORKLOADS=${LOCKSTEP_SHARED:-../shared}/bench
YARDSTICK_SECONDS=1.22
REPEATS=20

if [ ! -d "$WORKLOADS" ]; then
    echo "model speed: skipped, no $WORKLOADS"
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cpu_seconds COUNT COMMAND...: user and system time of one run; the best of three means of COUNT.
cpu_seconds() {
    local count=$1 TIMEFORMAT='%3U %3S'
    shift
    for _ in 1 2 3; do
        time for _ in $(seq "$count"); do "$@" >/dev/null; done
    done 2>&1 | awk -v count="$count" '{ print ($1 + $2) / count }' | sort -g | sed -n 1p
}

seq 3000000 >"$scratch/numbers"
yardstick=$(cpu_seconds 1 gzip -6 -c "$scratch/numbers")
echo "yardstick: $yardstick s here, $YARDSTICK_SECONDS s on the baseline's machine"
printf '%-10s %10s %12s %9s %7s\n' workload "model, ms" "baseline, s" speed-up target

status=0
while read -r name baseline target; do
    "$LOCKSTEP" model "$WORKLOADS/$name" >/dev/null
    awk -v name="$name" -v target="$target" -v baseline="$baseline" -v here="$yardstick" \
        -v there="$YARDSTICK_SECONDS" \
        -v seconds="$(cpu_seconds "$REPEATS" "$LOCKSTEP" model "$WORKLOADS/$name")" 'BEGIN {
            scaled = baseline * here / there
            missed = scaled / seconds < target
            printf "%-10s %10.1f %12.2f %8.0fx %6dx%s\n", name, 1000 * seconds, scaled,
                scaled / seconds, target, missed ? "  missed" : ""
            exit missed
        }' || status=1
done <<'TABLE'
small-ops 6.92 700
mm-int8 0.755 30
mm-fp4 1.18 45
softmax 1.77 100
deltanet 1.24 60
TABLE
exit $status
