#!/usr/bin/env bash
# A tuned build changes nothing but the speed.
. scripts/test_lib.sh
export LOCKSTEP_CACHE=$SCRATCH/cache
cd "$SCRATCH" || exit

night() {
    expect_exit 1 "$LOCKSTEP" nightly --json --dut demo-npu --mutant npu-dropped-lane --no-shrink \
        --seeds 1..30 "$@"
}
builds() { find cache/designs -name '*.so' | wc -l; }

a_short_night_does_not_tune() {
    night -o quick
    expect_json '.throughput.targets[0].tuned_cases == 0'
    [ "$(builds)" -eq 1 ]
}

shards_share_one_tuned_build() {
    "$LOCKSTEP" nightly --dut demo-npu --mutant npu-dropped-lane --no-shrink --seeds 1..30 \
        --tune on --shard 2/2 -o second >second.out 2>second.err &
    night --tune on --shard 1/2 -o first
    wait $! || [ $? -eq 1 ]
    expect_json '.notes == []'
    [ "$(cat err second.err | grep -c 'tuned for this CPU')" -eq 1 ]
}

results_and_traces_are_the_same() {
    night -o tuned
    expect_json '.throughput.targets[0].tuned_cases == 30'
    diff <(jq .targets[0].results quick/report.json) <(jq .targets[0].results tuned/report.json)
    diff -r quick/traces tuned/traces
    night --tune off -o off
    expect_json '.throughput.targets[0].tuned_cases == 0'
}

check "a short night stays on the quick build" a_short_night_does_not_tune
check "shards make one tuned build between them" shards_share_one_tuned_build
check "a later night uses it, with the same results and traces" results_and_traces_are_the_same
