#!/usr/bin/env bash
# Shrinks a failing program of 1,000 instructions for each mutant, or for those named, and prints a
# line for each and the medians. Fails if a median misses its target.
set -euo pipefail
lockstep=${LOCKSTEP:-build/lockstep}
out=${OUT:-build/shrink-bench}
seeds=${SEEDS:-30}
mkdir -p "$out"

# first_failure TRACE OPTION...: tries seeds until one diverges.
first_failure() {
    local trace=$1 seed status
    shift
    for ((seed = 1; seed <= seeds; seed++)); do
        status=0
        "$lockstep" run --seed "$seed" --length 1000 --trace "$trace" "$@" >/dev/null || status=$?
        [ "$status" -eq 1 ] && return
    done
    return 1
}

# measure NAME DUT [OPTION...]: prints the name, instructions, runs and CPU seconds.
measure() {
    local name=$1 dut=$2 TIMEFORMAT='%U %S' seconds
    shift 2
    if ! first_failure "$out/$name.trace" --dut "$dut" --mutant "$name" "$@"; then
        echo "$name: not caught in $seeds seeds, so not measured" >&2
        return
    fi
    seconds=$({ time "$lockstep" shrink "$out/$name.trace" -o "$out/$name-small.trace" --json \
        >"$out/$name.json"; } 2>&1 | awk 'END { printf "%.2f", $1 + $2 }')
    jq -r --arg name "$name" --arg seconds "$seconds" \
        '[$name, .shrink.instructions, .shrink.trials, $seconds] | @tsv' "$out/$name.json"
}

# statistic COLUMN: the median and the largest.
statistic() {
    cut -f "$1" "$out/results.tsv" | sort -n | awk '{ v[NR] = $1 } END { print v[int(NR / 2) + 1], v[NR] }'
}

printf 'mutant\tinstructions\truns\tCPU seconds\n'
"$lockstep" mutants --json | jq -r '.mutants[]
    | select(.name | IN($ARGS.positional[]) or $ARGS.positional == [])
    | [.name, .dut, (.set // {} | to_entries[] | "--set=\(.key)=\(.value)")] | @tsv' --args "$@" |
    while read -ra words; do measure "${words[@]}"; done | tee "$out/results.tsv"

read -r instructions most_instructions < <(statistic 2)
read -r seconds most_seconds < <(statistic 4)
echo "$(wc -l <"$out/results.tsv") mutants: a median of $instructions instructions" \
    "(at most $most_instructions) in $seconds CPU seconds (at most $most_seconds)"
[ "$instructions" -le 5 ] && [ "${seconds%.*}" -lt 30 ]
