#!/usr/bin/env bash
# A word goes bad inside TMEM late in a million instructions. Finding the cycle must cost little more
# than the run, and the trace must stay small. Wall time, since the search runs in other processes.
set -euo pipefail
source scripts/bench/verdicts.inc

mkdir "$scratch/case"
cat >"$scratch/case/prog_0.s" <<'END'
LOOP count=250000 body=4
LD dst=0 src=0 words=16
VOP ADD dst=64 a=64 b=0 rows=1 cols=16
ST dst=4096 src=64 words=16
ADDI rd=r1 value=r1+1
VOP FILL dst=512 b_imm imm=0x3f8014a0 rows=1 cols=8  # The value that the mutant spoils.
LOOP count=2000 body=1
VOP ADD dst=64 a=64 b=0 rows=1 cols=16
HALT
END
design=("$scratch/case" --mutant tmem-silent-flip --trace "$scratch/late.trace" --json)

# seconds COMMAND JQ_TEST
seconds() {
    local start=$EPOCHREALTIME
    build/lockstep "$1" "${design[@]}" >"$scratch/result" || true
    jq -e ".divergence | .kind == \"storage\" and .index == 1000001 and $2" "$scratch/result" >/dev/null ||
        { cat "$scratch/result" >&2 && return 1; }
    jq -n "$EPOCHREALTIME - $start"
}

build/lockstep run "${design[@]}" --max-cycles 1 >/dev/null || true # Builds the design.
run=$(seconds run true)
bisect=$(seconds bisect '.corruption.cycle > 0')
at_most "bisect against one run" "$(jq -n "$bisect / $run")" 1.5 x
at_most "trace of a million instructions" "$(jq -n "$(stat -c %s "$scratch/late.trace") / 1000")" 1000 kB
exit "$MISSED"
