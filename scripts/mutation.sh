#!/usr/bin/env bash
# Grades both bundled designs, with their written mutants and with a sample of mechanical ones. Fails
# if one is neither caught nor argued to be equivalent, or is caught in spite of an argument.
# Usage: mutation.sh DIRECTORY SEEDS SAMPLE
set -euo pipefail
out=$1 seeds=$2 sample=$3
LOCKSTEP=${LOCKSTEP:-build/lockstep}
status=0

# grade NAME OPTION...
grade() {
    "$LOCKSTEP" grade --seeds "1..$seeds" --junk -o "$out/$1" "${@:2}"
    jq -e '.survivors + .unreached + .disproved == []' "$out/$1/report.json" >/dev/null || status=1
}

otpu=(--plan rtl_bind/demo_otpu/grade_plan.json)
grade npu-written --dut demo-npu --written
grade npu-mechanical --dut demo-npu --mutants 30 --sample "$sample"
grade otpu-written "${otpu[@]}" --written
grade otpu-mechanical "${otpu[@]}" --mutants 200 --sample "$sample" \
    --equivalent rtl_bind/demo_otpu/equivalent_mutants.json
exit $status
