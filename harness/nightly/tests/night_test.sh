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

# The cases outnumber what any machine runs in a second.
time_does_not_excuse_listed_cases() {
    mkdir -p many/{1..3000}
    echo '{"isa": "npu"}' | tee many/{1..3000}/case.json >/dev/null
    echo 'LOAD_A col=1 data=3' | tee many/{1..3000}/prog_0.s >/dev/null
    night 2 --cases many --seeds 1..5 --time 1s -j 1 -o short
    expect_json '.verdict == "incomplete" and (.message | test("listed cases not run")) and
                 .left_out == {cases: (3000 - .totals.cases), seeds: 5}'
    [ "$(xml short 'count(//error)')" -ge 1 ]
    expect_exit 2 "$LOCKSTEP" report short
}

coverage_can_fail_a_night() {
    night 2 --seeds 1 --length 5 --min-coverage 90 -o sparse
    expect_json '.verdict == "incomplete" and (.message | test("functional bins.*90%"))'
    expect_exit 0 "$LOCKSTEP" report sparse --min-coverage 0.1%
    night 0 --seeds 1..2 --length 5 --min-coverage 90 --shard 1/2 -o one-shard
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
    [ "$(grep -c '^DA:.*,0$' few-lines/coverage.info)" = "$(jq '.line_coverage | .lines - .hit' few-lines/report.json)" ]
    local file line
    read -r file line < <(jq -r '.line_coverage.files[0] | "\(.file) \(.holes[-1])"' few-lines/report.json)
    grep -qx "SF:$file" few-lines/coverage.info
    xmllint --html --xpath "string(//pre[@class='source'])" few-lines/report.html 2>/dev/null |
        grep -F "$line  $(sed -n "${line}p" "$file")"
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
check "--time never passes a night whose listed cases have not all run" time_does_not_excuse_listed_cases
check "--min-coverage fails a whole night, and no single shard" coverage_can_fail_a_night
check "a waiver covers only what it matches" waivers_need_to_match
check "line coverage is merged over the cases" line_coverage_is_merged
check "a terminal gets an ETA, and a log plain lines" terminal_gets_an_eta
