#!/bin/bash
# Usage: scripts/coverage.sh DIR
# Runs both bundled designs with line coverage. Fails unless every case passes, and they hit all
# reachable bins and 98% of the RTL's lines. DIR/report.html shows the holes.
set -euo pipefail
LOCKSTEP=${LOCKSTEP:-build/lockstep}
night=${1:?usage: scripts/coverage.sh DIR}

"$LOCKSTEP" nightly --seeds "${SEEDS:-1..1000}" --line-coverage -o "$night"

jq -r '(.coverage.groups[] | .isa as $isa | .holes[] | "missed bin: \($isa) \(.)"),
       (.line_coverage.files[] | .file as $file | .holes[] | "missed line: \($file):\(.)")' \
    "$night/report.json"
jq -r '"lines that Verilator cannot count: \([.line_coverage.files[].uncounted] | add)"' \
    "$night/report.json"
if ! jq -e '.coverage.hit == .coverage.reachable and
            .line_coverage.hit >= 0.98 * .line_coverage.lines' "$night/report.json" >/dev/null; then
    echo "coverage is below its target" >&2
    exit 1
fi
