#!/usr/bin/env bash
# What a night runs, and its verdict.
. harness/nightly/tests/night_lib.sh

clean_night_passes() {
    night 0 --seeds 1..6 -o clean
    expect_json '.schema == 1 and .verdict == "pass" and .divergence == null and .fault == null and
                 .trace == null and .totals.passed == 6 and .compared.acc > 0 and .coverage.hit > 0'
    diff <(jq -S . out) <(jq -S . clean/report.json)
    [ "$(xml clean 'count(//testcase[not(*)])')" = 6 ]
    for seed in 1 2 3 4 5 6; do "$LOCKSTEP" run --json --dut demo-npu --seed $seed; done >runs.json
    # shellcheck disable=SC2016 # jq's variable.
    expect_json --slurpfile runs runs.json \
        '.retired == ($runs | map(.retired) | add) and .cycles == ($runs | map(.cycles) | add)'
}

both_designs_by_default() {
    expect_exit 0 "$LOCKSTEP" nightly --json --seeds 1..2 --length 30 -o both
    expect_json '[.targets[] | [.design, .totals.passed]] == [["demo-otpu", 2], ["demo-npu", 2]]'
}

divergences_are_bucketed_and_shrunk() {
    night 1 "${MUTANT[@]}" --seeds 1..12 -o "it's broken"
    expect_json '.verdict == "diverged" and .divergence.signature == .buckets[0].signature and
                 ([.buckets[].count] | add) == .totals.diverged and .totals.diverged > 5 and
                 all(.buckets[]; .status == "new" and .shrunk.instructions <= 5)'
    [ "$(xml "it's broken" 'count(//failure)')" = "$(jq .totals.diverged out)" ]
    [ "$(find "it's broken/traces" -type f | wc -l)" = \
        "$(jq '[.buckets[] | .examples[], .shrunk] | length' out)" ]
    local command signature
    command=$(jq -r '.buckets[0].shrunk.replay' out)
    signature=$(jq -r '.buckets[0].signature' out)
    expect_exit 1 env PATH="$(dirname "$LOCKSTEP"):$PATH" sh -c "$command"
    expect_text "$signature"
}

mutant_picks_its_design() {
    expect_exit 1 "$LOCKSTEP" nightly --json "${MUTANT[@]}" --seeds 1..3 --no-shrink -o picked
    expect_json '[.targets[].design] == ["demo-npu"]'
}

time_budget_ends_a_night() {
    night 0 --time 1s -o timed
    expect_json '.totals.passed > 0 and .planned == null and .throughput.seconds >= 1'
    cp out before.json
    night 0 --time 1s -o timed
    [ "$(jq .totals out)" = "$(jq .totals before.json)" ]
}

cases_and_traces_run() {
    "$LOCKSTEP" gen --isa npu --seed 1 -o suite/deep/good
    "$LOCKSTEP" gen --isa otpu --seed 1 -o suite/other-isa
    expect_exit 1 "$LOCKSTEP" run --dut demo-npu "${MUTANT[@]}" --seed 1 --trace suite/old.trace
    night 0 --cases suite -o suite/night
    expect_json '[.targets[].results[] | [.case, .verdict]] == [["suite/deep/good", "pass"],
                 ["suite/old.trace", "pass"], ["suite/other-isa", "unsupported"]]'
    echo damaged >suite/bad.trace
    night 2 --cases suite -o damaged
    expect_json '.verdict == "error" and .totals.passed == 2 and .buckets == [] and
                 (.errors[0].examples[0].message | test("bad.trace"))'
    [ "$(xml damaged 'count(//error)')" = 1 ]
}

nothing_compared_is_not_green() {
    "$LOCKSTEP" gen --isa otpu --seed 1 -o foreign/case
    night 2 --cases foreign -o nothing
    expect_json '.verdict == "incomplete" and (.message | test("nothing was compared"))'
    [ "$(xml nothing 'count(//error)')" = 1 ]
}

limits_are_errors_not_divergences() {
    night 2 --seeds 1..3 --max-cycles 20 -o cut
    expect_json '.totals.errors == 3 and .buckets == [] and .errors[0].verdict == "incomplete"'
    expect_exit 0 "$LOCKSTEP" replay "$(jq -r '.errors[0].examples[0].trace' out)" --max-cycles 1000000
    night 2 --seeds 1..3 --memory 1M -o starved
    expect_json '.totals.errors == 3 and .buckets == []'
}

broken_design_stops_no_other() {
    mkdir plans
    echo 'module npu(; endmodule' >plans/broken.sv
    echo '{"seeds": "1..3", "designs": [{"dut": "npu", "rtl": ["broken.sv"]}, {"dut": "demo-npu"}]}' \
        >plans/plan.json
    expect_exit 125 "$LOCKSTEP" nightly --json --plan plans/plan.json -o half
    expect_json '.verdict == "error" and .totals.passed == 3 and (.problems[0] | test("^npu was not"))'
    expect_text 'broken.sv'
}

baseline_marks_buckets() {
    night 1 "${MUTANT[@]}" --seeds 1..3 --no-shrink -o monday
    night 1 "${MUTANT[@]}" --seeds 1..3 --no-shrink --baseline monday -o same-bug
    expect_json '.buckets[0].status == "known" and .absent == []'
    night 1 --mutant npu-dropped-lane --seeds 1..3 --no-shrink --baseline monday -o other-bug
    expect_json 'all(.buckets[]; .status == "new")'
    night 0 --seeds 50..51 --baseline monday -o mended
    expect_json '.absent != [] and all(.absent[]; .status == "fixed")'
}

# Programs this short never meet the bug, and a missing trace cannot show that it is gone.
fixed_needs_evidence() {
    local blind=(--mutant npu-result-wrong-lane --no-shrink)
    night 1 "${blind[@]}" --seeds 1..3 -o seen
    "$LOCKSTEP" gen --isa npu --seed 1 -o harmless/case
    echo 00000000 >harmless/case/prog_0.hex
    night 1 "${blind[@]}" --cases harmless --baseline seen -o still-there
    expect_json '.buckets[0].status == "known" and (.buckets[0].examples[0].case | test("^baseline"))'
    rm seen/traces/*
    night 0 --seeds 1..3 --baseline seen -o no-evidence
    expect_json '.absent != [] and all(.absent[]; .status == "unchecked")'
}

baseline_holes_steer_the_generator() {
    night 0 --seeds 1 --length 5 -o thin
    night 0 --seeds 1..4 -o plain
    night 0 --seeds 1..4 --baseline thin -o steered
    diff <(jq '.weighted_toward.npu' out) <(jq '[.coverage.groups[].holes[]]' thin/report.json)
    [ "$(jq .cycles out)" != "$(jq .cycles plain/report.json)" ]
    night 0 --seeds 1..4 --baseline thin -j 1 -o steered-again
    same_findings steered steered-again
}

waivers_need_to_match() {
    echo '{"waivers": [{"signature": "1:*", "reason": "ticket 12"},
                       {"signature": "1:hang:-:X", "reason": "old"}]}' >waivers.json
    night 0 "${MUTANT[@]}" --seeds 1..3 --no-shrink --waivers waivers.json -o waived
    expect_json '.buckets[0].waiver == "ticket 12" and [.unused_waivers[].reason] == ["old"]'
    [ "$(xml waived 'count(//failure)')" = 0 ]
    echo '[{"signature": "1:*", "design": "demo-otpu", "reason": "another design"}]' >waivers.json
    expect_exit 1 "$LOCKSTEP" report waived --waivers waivers.json
}

line_coverage_is_merged() {
    night 0 --seeds 1 --length 2 --line-coverage -o few-lines
    night 0 --seeds 1..10 --line-coverage -o many-lines
    # shellcheck disable=SC2016 # jq's variable.
    expect_json --slurpfile few few-lines/report.json '$few[0].line_coverage as $few |
        .line_coverage | .lines == $few.lines and .hit > $few.hit and $few.hit > 0'
}

terminal_gets_an_eta() {
    script -qec "'$LOCKSTEP' nightly --dut demo-npu --seeds 1..3 --time 1h -o tty" /dev/null >tty.log
    grep -q $'\r\033\\[Knightly: 0 of 3 cases.*ETA' tty.log
    night 0 --seeds 1..3 -o log
    [ "$(tr -dc '\r\033' <err)" = "" ]
    expect_text '^nightly: 3 of 3 cases'
}

check "a clean night passes, with the results of single runs" clean_night_passes
check "with no --dut, both bundled designs run" both_designs_by_default
check "divergences are bucketed and shrunk, and the command replays" divergences_are_bucketed_and_shrunk
check "a mutant alone picks its design" mutant_picks_its_design
check "a time budget ends a night, and is not spent twice" time_budget_ends_a_night
check "cases and traces run, and a damaged one is an error" cases_and_traces_run
check "a night that compared nothing does not pass" nothing_compared_is_not_green
check "cycle and memory limits give errors, not divergences" limits_are_errors_not_divergences
check "a design that will not build stops no other" broken_design_stops_no_other
check "a baseline marks buckets new, known and fixed" baseline_marks_buckets
check "fixed is claimed only when the bucket's trace passes" fixed_needs_evidence
check "the baseline's holes steer the generator, reproducibly" baseline_holes_steer_the_generator
check "a waiver covers only what it matches" waivers_need_to_match
check "line coverage is merged over the cases" line_coverage_is_merged
check "a terminal gets an ETA, and a log plain lines" terminal_gets_an_eta
