#!/usr/bin/env bash
# Usage: mutation.sh BUILD PROGRAMS PATTERN
# Tries every mutant whose name matches, prints a table and leaves BUILD/mutation.json. Fails if one
# survives with no argument that it is equivalent, or is caught in spite of one.
set -euo pipefail
build=$1 programs=$2 pattern=$3

{ "$build/lockstep" mutants --json && "$build/lockstep" mutants --mechanical --json; } |
    jq -s '[.[].mutants[]]' >"$build/mutants.json"

jq -r --arg pattern "$pattern" --arg programs "$programs" \
    '.[] | select(.name | test($pattern)) | .dut, .name, $programs' "$build/mutants.json" |
    xargs -r -d '\n' -n 3 -P "$(nproc)" "$build/harness/mutation/tools/mutant_trial" \
        >"$build/mutation.jsonl"

jq -s --slurpfile listed "$build/mutants.json" \
    --slurpfile arguments <(cat rtl_bind/*/equivalent_mutants.json) '
    ($listed[0] | INDEX(.name)) as $listed | ($arguments | add) as $arguments
    | ($arguments | keys - ($listed | keys)) as $stale
    | if $stale != [] then error("said to be equivalent, but no longer mutants: \($stale)") else . end
    | map(. + {description: $listed[.name].description, equivalent: $arguments[.name]})
    | map(.outcome = if .caught and .equivalent then "DISPROVED" elif .caught then "caught"
                     elif .equivalent then "equivalent" else "SURVIVED" end)
    | sort_by(.dut, .name)' "$build/mutation.jsonl" >"$build/mutation.json"

jq -r '["design", "mutant", "outcome", "instructions", "final state"],
    (.[] | [.dut, .name, .outcome, .instructions,
            {"true": "sees it", "false": "misses it", "null": "-"}[.seen_in_final_state | tostring]])
    | @tsv' "$build/mutation.json" |
    awk -F '\t' '{ printf "%-10s %-40s %-11s %12s  %s\n", $1, $2, $3, $4, $5 }'

jq -r 'def count(condition): map(select(condition)) | length;
    "", (group_by(.dut, (.name | startswith("auto-")))[]
    | (map(select(.caught).instructions) | sort) as $until
    | "\(.[0].dut), \(if .[0].name | startswith("auto-") then "mechanical" else "written" end):"
      + " \(length) mutants, \(count(.caught)) caught, \(count(.outcome == "equivalent")) equivalent,"
      + " \(count(.outcome == "SURVIVED")) survived; instructions until caught: median"
      + " \($until[$until | length / 2 | floor]), most \($until[-1])"
      + if all(.seen_in_final_state == null) then ""
        else "; final state misses \(count(.seen_in_final_state == false))" end)' "$build/mutation.json"

jq -e 'length > 0 and all(.outcome | IN("caught", "equivalent"))' "$build/mutation.json" >/dev/null
