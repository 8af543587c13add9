#!/usr/bin/env bash
# Each written mutant of the core is blamed on the right instruction, by a program that the clean
# core passes. The answer is known by construction where cases/ has a case of the mutant's name.
# Otherwise the program is generated, and first_difference.awk finds the answer in the event logs.
source scripts/test_lib.sh
HERE=rtl_bind/demo_otpu/tests
MOST_SEEDS=400

run() { "$LOCKSTEP" run --json --dut demo-otpu --trace "$SCRATCH/run.trace" "$@"; }
run_seed() { run --length 60 --seed "$@"; }

# expect_divergence JSON: the divergence has all of this object's fields.
expect_divergence() {
    # shellcheck disable=SC2016 # These are jq's variables.
    expect_json --argjson wanted "$1" '.divergence != null and .divergence + $wanted == .divergence'
}

is_caught_by_its_case() {
    expect_exit 0 run "$HERE/cases/$1"
    expect_exit 1 run "$HERE/cases/$1" --mutant "$1"
    expect_divergence "$(jq .expect "$HERE/cases/$1/case.json")"
}

is_caught_by_a_seed() {
    local seed slice index settings
    read -ra settings < <(jq -rs --arg name "$1" 'add[] | select(.name == $name) | .set // {} |
        to_entries | map("--set \(.key)=\(.value)") | join(" ")' $HERE/../mutants/*.json)
    for seed in $(seq $MOST_SEEDS); do
        run_seed "$seed" --mutant "$1" >/dev/null || break
    done
    local clean="$SCRATCH/clean.$seed${settings[*]}"
    [ -f "$clean" ] || expect_exit 0 run_seed "$seed" "${settings[@]}" --events-out "$clean"
    expect_exit 1 run_seed "$seed" --mutant "$1" --events-out "$SCRATCH/faulty"
    awk -f $HERE/first_difference.awk "$clean" "$SCRATCH/faulty" >"$SCRATCH/answer"
    read -r slice index <"$SCRATCH/answer"
    expect_divergence "{\"slice\": $slice, \"index\": $index}"
}

# is_caught NAME STATED: STATED holds the kind and space that the mutant's file promises.
is_caught() {
    if [ -d "$HERE/cases/$1" ]; then is_caught_by_its_case "$1"; else is_caught_by_a_seed "$1"; fi
    expect_divergence "$2"
    jq -c .divergence "$SCRATCH/out" >>"$SCRATCH/divergences"
}

covers_every_kind_and_space() {
    expect_exit 0 jq -s '{kinds: map(.kind) | unique, spaces: map(.space // empty) | unique}' \
        "$SCRATCH/divergences"
    expect_json '.spaces == ["acc", "act", "dram", "reg", "tmem"] and
        .kinds == ["control", "hang", "missing", "order", "protocol", "storage", "stray", "value"]'
}

while read -r name stated; do
    check "$name is caught at its instruction" is_caught "$name" "$stated" </dev/null
done < <(jq -r '.[] | "\(.name) \({kind, space} | del(.[] | nulls))"' $HERE/../mutants/*.json)
check "the mutants cover every kind of divergence and every space" covers_every_kind_and_space
