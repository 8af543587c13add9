#!/usr/bin/env bash
# Event logs recorded from the real openTPU RTL, clean and with bugs put in.
source scripts/test_lib.sh

# shellcheck disable=SC2016 # The $ names are jq's.
matches_expectation() {
    local folder=$1 expected
    expected=$(jq -c .expect "$folder/case.json")
    rm -f "$SCRATCH/found.trace"
    if [ "$(jq -r .verdict <<<"$expected")" = pass ]; then
        expect_exit 0 "$LOCKSTEP" check "$folder" --events "$folder/events.txt.gz" --json
        expect_json --argjson expected "$expected" '.retired == $expected.retired'
        return
    fi
    local is_expected='.divergence as $found | $expected | del(.verdict) | to_entries
                       | all($found[.key] == .value)'
    expect_exit 1 "$LOCKSTEP" check "$folder" --events "$folder/events.txt.gz" --json \
        --trace "$SCRATCH/found.trace"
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

for folder in "$SHARED"/vectors/rtl/*/; do
    [ ! -d "$folder" ] || check "log $(basename "$folder")" matches_expectation "$folder"
done
check_shared "the recorded logs: one cut off is incomplete" cut_off_log_is_incomplete
