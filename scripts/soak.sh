#!/usr/bin/env bash
# Runs seeds 1..SEEDS on both bundled designs, the openTPU core's in four configurations by turns.
# Fails unless every run passes and a real share of the average program finishes out of order.
# Usage: soak.sh SEEDS
set -euo pipefail
SEEDS=${1:?usage: soak.sh SEEDS}
LOCKSTEP=${LOCKSTEP:-build/lockstep}
LEAST_PERCENT_OUT_OF_ORDER=20
CONFIGURATIONS=(
    "S=1 D=32 MCOLS=8"
    "S=2 MCOLS=4 ACT_ROWS=8"
    "D=128 MCOLS=4 ACT_BLOCKS=128"
    "S=2 D=128 LANES=16"
)

# soak DUT SETTINGS LEAST_PERCENT SEED...
soak() {
    local dut=$1 settings=$2 least=$3 options=() setting seed
    local name="$dut${settings:+ $settings}"
    shift 3
    for setting in $settings; do options+=(--set "$setting"); done
    for seed; do
        "$LOCKSTEP" run --json --dut "$dut" "${options[@]}" --seed "$seed" ||
            echo "failed: lockstep run --dut $dut ${options[*]} --seed $seed" >&2
    done | jq -rs --arg name "$name" --argjson runs $# --argjson least "$least" '
        (map(select(.verdict == "pass")) | length) as $passed |
        (map(.retired) | add) as $retired |
        (100 * (map(.out_of_order / ([.retired, 1] | max)) | add) / $runs | round) as $percent |
        "\($name): \($passed) of \($runs) passed; " +
            "\($retired) instructions, \($percent)% out of order" |
        if $passed == $runs and $percent >= $least then . else "FAILED \(.)\n" | halt_error(1) end'
}

status=0
for turn in "${!CONFIGURATIONS[@]}"; do
    mapfile -t seeds < <(seq $((turn + 1)) ${#CONFIGURATIONS[@]} "$SEEDS")
    soak demo-otpu "${CONFIGURATIONS[turn]}" $LEAST_PERCENT_OUT_OF_ORDER "${seeds[@]}" || status=1
done
mapfile -t seeds < <(seq "$SEEDS")
soak demo-npu "" 0 "${seeds[@]}" || status=1
exit $status
