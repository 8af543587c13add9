#!/usr/bin/env bash
# Every trace in the corpus must keep opening, and keep meaning what it meant.
source scripts/test_lib.sh

# is_as_expected TRACE SIGNATURE INDEX
is_as_expected() {
    local filter="(.divergence | (.signature_v1 // .signature) == \"$2\" and .index == $3)"
    expect_exit 0 "$LOCKSTEP" show "$1"
    expect_text "signature $2"
    expect_exit 1 env PATH=/nonexistent VERILATOR=/nonexistent "$LOCKSTEP" replay "$1" --offline --json
    expect_json "$filter and .replay.exact"
    expect_exit 1 "$LOCKSTEP" replay "$1" --json
    expect_json "$filter and .replay.outcome == \"same\""
    expect_exit 0 "$LOCKSTEP" replay "$1" --mutant none --json
    expect_json '.replay.outcome == "gone"'
}

is_complete() {
    diff <(cut -f 1 traces/expected.tsv | sort) <(basename -s .trace traces/*.trace | sort)
    [ "$(cut -d : -f 2 traces/expected.tsv | sort -u | xargs)" = \
        "control hang missing order protocol storage stray value" ]
}

while IFS=$'\t' read -r name signature index; do
    check "$name opens and replays" is_as_expected "traces/$name.trace" "$signature" "$index"
done <traces/expected.tsv
check "the corpus is all listed, and has every kind of divergence" is_complete
