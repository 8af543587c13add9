#!/usr/bin/env bash
# Gives each rare bug a default night of 20 seconds on one core, and prints how many cases showed it.
# Fails if one of the NPU's is missed. The argument is a pattern for the names to try.
. scripts/test_lib.sh
set -eo pipefail
other_npu=$SHARED/inputs/other-npu/rtl/files.f
missed_on_npu=0

# score NAME BINDING_JSON BUGS
score() {
    local bug count found=0 tried=0 binding=$SCRATCH/$1.json
    jq --arg bugs "$ROOT/$3" '.mutants = [$bugs]' <<<"$2" >"$binding"
    "$LOCKSTEP" run --dut "$binding" --seed 1 --length 5 --mutant "$(jq -r '.[0].name' "$3")" >/dev/null
    for bug in $(jq -r --arg pattern "$PATTERN" '.[].name | select(test($pattern))' "$3"); do
        "$LOCKSTEP" nightly --dut "$binding" --mutant "$bug" --time 20s -j 1 --no-shrink --json \
            -o "$SCRATCH/$bug" >"$SCRATCH/out" 2>/dev/null || [ $? -eq 1 ]
        count=$(jq .totals.diverged "$SCRATCH/out")
        printf '%-10s %-32s %5d of %d cases\n' "$1" "$bug" "$count" "$(jq .totals.cases "$SCRATCH/out")"
        found=$((found + (count > 0))) tried=$((tried + 1))
        rm -r "${SCRATCH:?}/$bug"
    done
    echo "$1: $found of $tried found"
    [ "$1" != other-npu ] || missed_on_npu=$((tried - found))
}

PATTERN=${1:-}
if [ -f "$other_npu" ]; then
    score other-npu "$(jq -n --arg list "$other_npu" '{extends: "npu", sources: [$list]}')" \
        rtl_bind/npu/tests/rare_bugs.json
else
    echo "skipped the NPU's bugs: they are for the design in ../shared/inputs/other-npu"
fi
score demo-otpu '{"extends": "demo-otpu"}' rtl_bind/demo_otpu/tests/rare_bugs.json
[ "$missed_on_npu" -eq 0 ]
