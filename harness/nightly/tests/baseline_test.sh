#!/usr/bin/env bash
# What a night takes from the one before, also if the first release made that one.
. harness/nightly/tests/night_lib.sh

OLD=$ROOT/harness/nightly/tests/night_v1

baseline_marks_buckets() {
    night 1 "${MUTANT[@]}" --seeds 1..3 --no-shrink -o monday
    night 1 "${MUTANT[@]}" --seeds 1..3 --no-shrink --baseline monday -o same-bug
    expect_json '.buckets[0].status == "known" and .absent == []'
    night 1 --mutant npu-dropped-lane --seeds 1..3 --no-shrink --baseline monday -o other-bug
    expect_json 'all(.buckets[]; .status == "new")'
    night 0 --seeds 5..6 --baseline same-bug -o mended
    expect_json '.absent != [] and all(.absent[]; .status == "fixed") and
                 [.trend[] | [.verdict, .new_buckets > 0]] == [["diverged", true], ["diverged", false]]'
}

# Programs this short never meet the bug, and a missing trace cannot show that it is gone.
fixed_needs_evidence() {
    local late=(--mutant npu-result-wrong-lane --no-shrink)
    night 1 "${late[@]}" --seeds 1..3 -o seen
    mkdir -p harmless/case
    echo '{"isa": "npu"}' >harmless/case/case.json
    echo 'LOAD_A col=1 data=3' >harmless/case/prog_0.s
    night 1 "${late[@]}" --cases harmless --baseline seen -o still-there
    expect_json '.buckets[0].status == "known" and (.buckets[0].examples[0].case | test("^baseline"))'
    rm seen/traces/*
    night 0 --seeds 1..3 --baseline seen -o no-evidence
    expect_json '.absent != [] and all(.absent[]; .status == "unchecked")'
}

holes_steer_the_generator() {
    night 0 --seeds 1 --length 5 -o thin
    night 0 --seeds 1..4 -o plain
    night 0 --seeds 1..4 --baseline thin -o steered
    diff <(jq '.weighted_toward.npu' out) <(jq '[.coverage.groups[].holes[]]' thin/report.json)
    [ "$(jq .cycles out)" != "$(jq .cycles plain/report.json)" ]
    night 0 --seeds 1..4 --baseline thin -j 1 -o steered-again
    same_findings steered steered-again
}

seeds_go_on() {
    night 0 --seeds 3..6 --shard 1/2 -o odd
    night 0 --seeds 3..6 --shard 2/2 -o even
    expect_exit 0 "$LOCKSTEP" report odd even -o both
    night 0 --time 1s --length 20 -j 1 --baseline both -o next
    expect_json '.seeds.first == 7 and .targets[0].results[0].case == "seed 7"'
    night 0 --seeds 1..2 --time 1h --baseline both -o own
    expect_json '.seeds.first == 1'
}

only_a_missing_baseline_is_a_note() {
    night 0 --seeds 1 --baseline not-yet -o first
    expect_json '.notes[0] | test("no baseline in .*not-yet")'
    night 2 --seeds 1 --baseline harmless -o mistaken
    expect_text 'harmless/night.json'
    night 2 --seeds 1 --baseline itself -o itself
    expect_text 'its own baseline'
}

old_night_is_reported_whole() {
    expect_exit 1 "$LOCKSTEP" report --json "$OLD" -o copied
    # Every value that the first release reported is still there, apart from paths.
    # shellcheck disable=SC2016 # jq's variables.
    expect_json --slurpfile old "$OLD/report.json" '
        def tidy: walk(if type == "object" then del(.trace, .replay) else . end) |
                  .coverage.groups[].covered |= sort;
        tidy as $new | $old[0] | tidy | . as $before |
        all(paths(type != "object" and type != "array"); . as $path |
            ($before | getpath($path)) == ($new | getpath($path)))'
    diff <(ls "$OLD/traces") <(ls copied/traces)
    echo '[{"signature": "1:*", "reason": "known"}]' >all.json
    expect_exit 0 "$LOCKSTEP" report copied --waivers all.json
}

old_night_is_a_baseline() {
    echo '{"seeds": "1", "shrink": false, "designs": [{"dut": "demo-npu"},
           {"name": "lanes", "dut": "demo-npu", "mutant": "npu-dropped-lane"}]}' >plan.json
    echo '[{"signature": "1:protocol:-:COMPUTE", "reason": "ticket 7"},
           {"signature": "1:protocol:-:COMPUTE_ACC", "reason": "ticket 7"}]' >old.json
    expect_exit 0 "$LOCKSTEP" nightly --json --plan plan.json --baseline "$OLD" --waivers old.json -o after
    expect_json '[.buckets[] | [.design, .status, .waiver, .signature[:10]]] ==
                     [["lanes", "known", "ticket 7", "2:protocol"]] and .unused_waivers == [] and
                 .absent == [{design: "demo-npu", signature: "1:value:weight:LOAD_W", status: "fixed"}]'
}

workflow_carries_its_baseline() {
    sed -n '/name: Run the night/,/exit "/{/^          /p}' "$ROOT/docs/how-to/lockstep-nightly.yml" |
        grep -v LOCKSTEP_CACHE >step.sh
    export DESIGN="--dut demo-npu --length 20 --no-shrink -j 1 ${MUTANT[*]}" TIME=1s \
        GITHUB_STEP_SUMMARY=summary.md
    PATH=$(dirname "$LOCKSTEP"):$PATH
    expect_exit 1 bash -eo pipefail step.sh
    rm -r night
    expect_exit 1 bash -eo pipefail step.sh
    jq -e '.seeds.first > 1 and (.trend | length) == 1 and any(.buckets[]; .status == "known")' night/report.json
    grep DIVERGED summary.md
}

check "a baseline marks buckets new, known and fixed, and gives a trend" baseline_marks_buckets
check "fixed is claimed only when the bucket's trace passes" fixed_needs_evidence
check "the baseline's holes steer the generator, reproducibly" holes_steer_the_generator
check "with --time, seeds start where the baseline's ended" seeds_go_on
check "a missing baseline is a note, and a wrong one an error" only_a_missing_baseline_is_a_note
check "a night of version 1 is reported whole" old_night_is_reported_whole
check "its buckets and waivers match those of version 2" old_night_is_a_baseline
check "the example workflow carries its baseline to the next night" workflow_carries_its_baseline
