#!/usr/bin/env bash
# `make test-slurm`: nights on a real one-node Slurm.
. harness/nightly/tests/night_lib.sh

# munged wants its socket where anyone can reach it.
cluster=$(mktemp -d)
chmod 755 "$cluster"
export SLURM_CONF=$cluster/slurm.conf
trap '"$ROOT/scripts/local_slurm.sh" stop "$cluster"; rm -rf "$SCRATCH" "$cluster"' EXIT

WORK=("${MUTANT[@]}" --seeds 1..30)
AWKWARD="on slurm's %j \$(night)"

shards_equal_one_machine() {
    night 1 "${WORK[@]}" -o here
    night 0 "${WORK[@]}" --slurm --shards 3 -o "$AWKWARD"
    expect_json '.verdict == "submitted" and .slurm.merge_job > .slurm.shards_job'
    while [ -n "$(squeue -h)" ]; do sleep 1; done
    same_findings here "$AWKWARD"
    grep 'DIVERGED' "$AWKWARD/slurm/merge.log"
}

resubmitting_resumes() {
    rm -r "$AWKWARD/shard-2"
    night 1 "${WORK[@]}" --slurm --shards 3 --wait -o "$AWKWARD"
    expect_json '.totals.cases == 30 and .problems == []'
    same_findings here "$AWKWARD"
    night 2 --seeds 1..31 --slurm --shards 3 -o "$AWKWARD"
    expect_text 'another plan'
}

clean_night_passes() {
    night 0 --seeds 1..10 --slurm --shards 2 -j 1 --wait -o clean
    expect_json '.verdict == "pass" and .totals.passed == 10'
}

refusal_is_shown() {
    night 2 --slurm --sbatch=--partition=nowhere -o refused
    expect_text 'sbatch refused.*partition'
}

check "Slurm starts, on loopback only" "$ROOT/scripts/local_slurm.sh" start "$cluster"
[ -f "$cluster/slurmd.pid" ] || exit 1
check "an array and its merge equal one machine" shards_equal_one_machine
check "submitting again resumes, and another plan is refused" resubmitting_resumes
check "--wait gives a clean night's verdict" clean_night_passes
check "sbatch's refusal is shown" refusal_is_shown
