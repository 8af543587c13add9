#!/usr/bin/env bash
# A checked run on the tuned build, against the design with no probes under Verilator's default flags.
set -euo pipefail
source scripts/bench/verdicts.inc
workloads=${LOCKSTEP_SHARED:-../shared}/bench
LARGE='{"D": 128, "MCOLS": 16, "ACT_ROWS": 16, "ACT_BLOCKS": 128, "DRAM_BYTES": 16777216}'

# These two take lockstep's optimizations out again, which leaves Verilator's own -Os.
tools=$PWD/build/default-flags
mkdir -p "$tools"
cat >"$tools/verilator" <<END
#!/bin/bash
for word; do shift; [ "\$word" = -O3 ] || set -- "\$@" "\${word/#unique/fast}"; done
exec ${VERILATOR:-verilator} "\$@"
END
cat >"$tools/c++" <<END
#!/bin/bash
exec ${CXX:-g++} "\${@/#-O1/-Os}"
END
cat >"$tools/cost" <<END
#!/bin/bash
[ "\$1" != bare ] || export VERILATOR=$tools/verilator CXX=$tools/c++
exec $COST "\$@"
END
chmod +x "$tools"/*
COST=$tools/cost

# compare NAME TARGET CASE
compare() {
    "$COST" bare 0 "$3" >/dev/null
    side_by_side 10 tuned "$3" bare "$3"
    at_least "speed-up, $1" "$(jq -s '.[1].seconds / .[0].seconds' "$scratch"/[12].json)" "$2" x
}

# compare_all NAME TARGET CONFIG WORKLOAD...
compare_all() {
    local settings workload
    mapfile -t settings < <(jq -r 'to_entries[] | "--set=\(.key)=\(.value)"' <<<"$3")
    build/lockstep nightly --dut demo-otpu "${settings[@]}" --tune on --seeds 1..4 \
        -o "$scratch/night-$1" >/dev/null 2>&1
    build/lockstep gen --seed 100 --length 5000 "${settings[@]}" -o "$scratch/$1" >/dev/null
    compare "$1, generated" "$2" "$scratch/$1"
    for workload in "${@:4}"; do
        [ -d "$workloads" ] || { echo "$workload: skipped, no $workloads" && continue; }
        cp -r "$workloads/$workload" "$scratch"
        jq --argjson config "$3" '.config += $config' "$workloads/$workload/case.json" \
            >"$scratch/$workload/case.json"
        compare "$1, $workload" "$2" "$scratch/$workload"
    done
}

compare_all default 0 '{}' small-ops
compare_all large 1 "$LARGE" mm-int8 mm-fp4 softmax deltanet
exit "$MISSED"
