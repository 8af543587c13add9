#!/usr/bin/env bash
# Event logs recorded from the real openTPU RTL, clean and with bugs put in.
source scripts/test_lib.sh

# shellcheck disable=SC2016 # The $ names are jq's.
matches_expectation() {
    local folder=$1 expected reference=()
    expected=$(jq -c .expect "$folder/case.json")
    rm -f "$SCRATCH/found.trace"
    # The later revision's listing stands in for its simulator.
    if [[ $folder == */vectors-later/* && -f $folder/effects_0.txt.gz ]]; then
        export LISTING=$SCRATCH/listing
        zcat "$folder/effects_0.txt.gz" >"$LISTING"
        reference=(--reference rtl_bind/opentpu/tests/listing_reference.c)
    fi
    local check=("$LOCKSTEP" check "$folder" --events "$folder/events.txt.gz" --json "${reference[@]}")
    if [ "$(jq -r .verdict <<<"$expected")" = pass ]; then
        expect_exit 0 "${check[@]}"
        expect_json --argjson expected "$expected" '.retired == $expected.retired'
        return
    fi
    local is_expected='.divergence as $found | $expected | del(.verdict) | to_entries
                       | all($found[.key] == .value)'
    expect_exit 1 "${check[@]}" --trace "$SCRATCH/found.trace"
    expect_json --argjson expected "$expected" "$is_expected"
    expect_exit 1 "$LOCKSTEP" replay "$SCRATCH/found.trace" --offline --json
    expect_json --argjson expected "$expected" "$is_expected"
}

cut_off_log_is_incomplete() {
    local folder=$SHARED/vectors/rtl/clean-small-0
    head -c $(($(stat -c %s "$folder/events.txt.gz") / 2)) "$folder/events.txt.gz" >"$SCRATCH/cut.gz"
    expect_exit 2 "$LOCKSTEP" check "$folder" --events "$SCRATCH/cut.gz" --json
    expect_json '.verdict == "incomplete" and .retired > 0'
}

for folder in "$SHARED"/{vectors/rtl,vectors-later}/*/; do
    [ ! -d "$folder" ] || check "log ${folder#"$SHARED"/}" matches_expectation "$folder"
done
check_shared "the recorded logs: one cut off is incomplete" cut_off_log_is_incomplete
