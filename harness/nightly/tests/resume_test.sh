#!/usr/bin/env bash
# However a night is cut up, by signals, a full disk or shards, it finds the same.
. harness/nightly/tests/night_lib.sh

WORK=("${MUTANT[@]}" --seeds 1..150 --length 20 --no-shrink)

# Starts a night and stops it dead once it has saved a result. Its process is $running.
start_and_freeze() {
    "$LOCKSTEP" nightly --json --dut demo-npu "${WORK[@]}" -j 2 -o "$SCRATCH/$1" >"$1.out" 2>&1 &
    running=$!
    until grep -qs '"position"' "$1/night.json"; do kill -0 $running; done
    kill -STOP $running
    jq -e '.finished == false and .targets[0].cases < 150' "$1/night.json"
}

resumes_to_the_same() {
    night 1 "${WORK[@]}" -j 3 -o "$1"
    same_findings whole "$1"
}

reference_night() {
    night 1 "${WORK[@]}" -j 1 -o whole
    expect_json '[.targets[0].results[].case] == [range(1; 151) | "seed \(.)"] and .totals.cases == 150'
    cp -r whole again
    resumes_to_the_same again
}

after_interrupt() {
    start_and_freeze interrupted
    kill -INT $running
    kill -CONT $running
    wait $running || true
    jq -e '.problems[0] | test("not finished")' interrupted/report.json
    resumes_to_the_same interrupted
    expect_text 'resuming after'
}

after_kill() {
    start_and_freeze killed
    night 2 "${WORK[@]}" -o killed
    kill -KILL $running
    expect_text 'another lockstep is running'
    wait $running || true
    resumes_to_the_same killed
}

# The first limit stops a trace, and the second the tally.
after_full_disk() {
    for blocks in 1 12; do
        (
            ulimit -f $blocks
            night 2 "${WORK[@]}" -o full
        )
        expect_text 'File too large.*the same command resumes'
    done
    resumes_to_the_same full
}

other_night_is_refused() {
    night 2 "${WORK[@]}" --seeds 1..151 -o whole
    expect_text 'differs from this one in the seeds'
    night 2 "${WORK[@]}" --mutant none -o whole
    expect_text 'in the designs'
    night 2 "${WORK[@]}" --shard 1/2 -o whole
    expect_text 'in the shard'
    cp -r whole edited
    jq '.targets[0].rtl_hash = "of other sources"' whole/night.json >edited/night.json
    night 2 "${WORK[@]}" -o edited
    expect_text 'in the RTL'
    same_findings whole again
}

edited_case_is_refused() {
    "$LOCKSTEP" gen --isa npu --seed 1 --length 5 -o suite/one
    night 0 --cases suite -o listed
    "$LOCKSTEP" gen --isa npu --seed 2 --length 5 -o other
    cp other/prog_0.* suite/one
    night 2 --cases suite -o listed
    expect_text 'in the contents of the cases'
}

users_files_are_safe() {
    mkdir -p mine/traces
    echo precious | tee mine/report.html >mine/traces/my.trace
    night 2 --seeds 1 -o mine
    expect_text 'report.html'
    mv mine/report.html mine/page.html
    night 0 --seeds 1 -o mine
    [ "$(cat mine/page.html mine/traces/my.trace)" = $'precious\nprecious' ]
    expect_exit 2 "$LOCKSTEP" report whole -o mine
    expect_text "a night's own results"
}

shards_merge_to_the_same() {
    for shard in 0 1 2; do night 1 "${WORK[@]}" --shard $shard/3 -o shard$shard; done
    expect_exit 1 "$LOCKSTEP" report shard2 shard0 shard1 -o merged
    same_findings whole merged
    expect_exit 1 "$LOCKSTEP" report --json shard1 shard2 shard0
    [ -f "$(jq -r .trace out)" ]
}

shrunk_shards_merge_to_the_same() {
    night 1 "${MUTANT[@]}" --seeds 1..4 -o small
    for shard in 1 2; do night 1 "${MUTANT[@]}" --seeds 1..4 --shard $shard/2 -o small$shard; done
    expect_exit 1 "$LOCKSTEP" report small2 small1 -o small-merged
    same_findings small small-merged
}

wrong_shards_are_said() {
    night 0 --seeds 1..4 --shard 1/2 -o green1
    mkdir never-started
    expect_exit 2 "$LOCKSTEP" report green1 never-started
    expect_text 'INCOMPLETE: shard 2/2 is missing'
    expect_exit 2 "$LOCKSTEP" report green1 green1
    expect_text 'shard 1/2 is given twice'
    night 0 --seeds 1..5 --shard 2/2 -o other2
    expect_exit 2 "$LOCKSTEP" report green1 other2
    expect_text 'differ in the seeds'
    truncate -s 100 other2/night.json
    expect_exit 2 "$LOCKSTEP" report other2
    expect_text 'night.json: is damaged'
    expect_exit 2 "$LOCKSTEP" report never-started
}

check "each seed is counted once, also when the command is repeated" reference_night
check "a night resumes after Ctrl-C" after_interrupt
check "a running night keeps others out, and resumes after SIGKILL" after_kill
check "a night resumes after writes have failed" after_full_disk
check "another plan or other RTL in the directory is refused" other_night_is_refused
check "so is a case that has been edited" edited_case_is_refused
check "files that are not the night's are left alone" users_files_are_safe
check "merged shards equal the single run" shards_merge_to_the_same
check "so do their shrunk programs" shrunk_shards_merge_to_the_same
check "missing, repeated, foreign and damaged shards are said" wrong_shards_are_said
