#!/usr/bin/env bash
# Plans, waivers and options: mistakes are refused by name, before anything is written.
. harness/nightly/tests/night_lib.sh

# refused PATTERN ARGUMENT...
refused() {
    expect_exit 2 "$LOCKSTEP" nightly "${@:2}" -o never
    expect_text "$1"
    [ ! -e never ]
}

# refused_file OPTION TEXT PATTERN
refused_file() {
    echo "$2" >file.json
    refused "$3" "$1" file.json
}

bad_plans() {
    refused_file --plan '{"seed": "1..2"}' 'file.json: unknown key "seed"; the keys are .*seeds'
    refused_file --plan '{"seeds": 5}' '"seeds" must be a range'
    refused_file --plan '{"seeds": "1..2", "seeds": "3..4"}' 'file.json.*duplicate'
    refused_file --plan '{"time": "8h",}' 'file.json'
    refused_file --plan '{"designs": []}' '"designs" must be a list of one or more'
    refused_file --plan '{"designs": [{"name": "x"}]}' 'design 1: needs a "dut"'
    refused_file --plan '{"designs": [{"dut": "demo-npu", "mutants": "x"}]}' 'design 1: unknown key'
    refused_file --plan '{"designs": [{"dut": "demo-npu"}, {"dut": "demo-npu"}]}' 'give each a "name"'
    refused_file --plan '{"designs": [{"dut": "demo-otpu", "configs": [{}, {"LANS": 4}]}]}' \
        'configuration 2: .*LANS'
}

bad_waivers() {
    refused_file --waivers '[{"signature": "1:*"}]' 'waiver 1: needs a "reason"'
    refused_file --waivers '[{"signature": "1:*", "reason": " "}]' '"reason" must be a text'
    refused_file --waivers '[{"signature": "1:*", "reason": "x", "dut": "y"}]' 'unknown key "dut"'
    refused_file --waivers '{"waiver": []}' 'file.json: must be'
}

bad_options() {
    refused 'low to high' --seeds 9..1
    refused 'no end' --seeds 9..
    refused 'duration' --time soon
    refused 'I/N' --shard 3/2
    refused 'from 1 to' -j 0
    refused 'NO_SUCH' --set NO_SUCH=1
    refused 'need --dut' --rtl x.sv
    refused 'go with --slurm' --shards 2
    refused 'percentage' --min-coverage 101
    refused '"auto", "on" or "off"' --tune yes
    mkdir empty
    refused 'holds no case' --cases empty
    expect_exit 2 "$LOCKSTEP" nightly
    expect_text 'needs -o'
}

plan_is_followed() {
    "$LOCKSTEP" gen --isa npu --seed 1 -o project/suite/one
    echo '[{"signature": "*", "design": "faulty", "reason": "on purpose"}]' >project/waivers.json
    printf '\xef\xbb\xbf{"seeds": "1..9", "cases": ["suite"], "waivers": "waivers.json",\r\n%s\r\n' \
        '"shrink": false, "designs": [{"dut": "demo-npu"},
         {"name": "faulty", "dut": "demo-npu", "mutant": "npu-wrong-bank"}]}' >project/plan.json
    expect_exit 0 "$LOCKSTEP" nightly --json --plan project/plan.json --seeds 4..5 -o planned
    expect_json '[.targets[] | [.design, [.results[].case]]] ==
                 (["demo-npu", "faulty"] | map([., ["suite/one", "seed 4", "seed 5"]])) and
                 .buckets != [] and all(.buckets[]; .waiver == "on purpose" and .shrunk == null)'
}

check "mistakes in a plan are named" bad_plans
check "mistakes in waivers are named" bad_waivers
check "mistakes in options are named" bad_options
check "a plan's paths are relative to it, and options override it" plan_is_followed
