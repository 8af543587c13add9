#!/usr/bin/env bash
# What is asked of sbatch, shown on a stand-in. `make test-slurm` uses a real one.
. harness/nightly/tests/night_lib.sh

mkdir bin
cat >bin/sbatch <<'SBATCH'
#!/bin/sh
echo "$*" >>submitted
case " $* " in *" --quiet "* | *" -Q "* | *" --mute "*) ;; *) wc -l <submitted ;; esac
SBATCH
chmod +x bin/sbatch
PATH=$SCRATCH/bin:$PATH

quiet_keeps_the_merge() {
    night 0 --slurm --sbatch=--quiet --sbatch=-Q --sbatch=--partition=sim -o queued
    expect_json '.verdict == "submitted" and .slurm == {shards_job: 1, merge_job: 2}'
    grep -e '--partition=sim.*--dependency=afterany:1 ' submitted
}

no_number_is_said() {
    night 2 --slurm --sbatch=--mute -o unknown
    expect_text 'no number for the shard job, which may be queued'
}

check "--sbatch=--quiet still gets its merge" quiet_keeps_the_merge
check "an array whose number is unknown is not called refused" no_number_is_said
