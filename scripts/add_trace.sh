#!/usr/bin/env bash
# Adds a shrunk trace of a bundled design's mutant to the corpus in traces/.
# Usage: scripts/add_trace.sh NAME OPTIONS OF `lockstep run`...
set -euo pipefail
lockstep=${LOCKSTEP:-build/lockstep}
target=traces/${1:?"usage: $0 NAME --dut DESIGN --mutant MUTANT --seed N"}.trace
shift
if [ -e "$target" ]; then
    echo "$target exists, and old traces must keep opening: choose another name" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

status=0
"$lockstep" run --trace "$scratch/whole.trace" "$@" >"$scratch/report" || status=$?
if [ "$status" -ne 1 ]; then
    cat "$scratch/report" >&2
    echo "this run does not diverge" >&2
    exit 2
fi
"$lockstep" shrink "$scratch/whole.trace" -o "$scratch/small.trace" --json >"$scratch/result"
if ! jq -e '(.design.rtl == []) and ([.case, .design.dut] | map(contains("/")) | any | not)' \
    "$scratch/result" >/dev/null; then
    echo "the corpus holds no paths: use a bundled design and --seed" >&2
    exit 2
fi
mv "$scratch/small.trace" "$target"
jq -r --arg name "$(basename "$target" .trace)" \
    '[$name, .divergence.signature, .divergence.index // "null"] | @tsv' "$scratch/result" |
    tee -a traces/expected.tsv
