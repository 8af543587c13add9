# shellcheck shell=bash
# Sourced by the nightly tests.
. scripts/test_lib.sh
cd "$SCRATCH" || exit 1

# shellcheck disable=SC2034 # For the tests.
MUTANT=(--mutant npu-wrong-bank)

# night CODE ARGUMENT...: a night of the demo NPU that exits with CODE.
night() { expect_exit "$1" "$LOCKSTEP" nightly --json --dut demo-npu "${@:2}"; }

# What must not depend on how a night was run: all but its timing, its shards and its paths.
findings() {
    jq -S 'del(.throughput, .shards) |
           walk(if type == "object" then del(.replay) else . end) |
           walk(if type == "object" and .trace? then .trace |= sub(".*/"; "") else . end)' \
        "$1/report.json"
}

same_findings() {
    findings "$1" >first.json
    findings "$2" >second.json
    [ -s first.json ]
    diff first.json second.json
    diff <(ls "$1/traces") <(ls "$2/traces")
}

# xml DIRECTORY XPATH: its value in the night's JUnit file.
xml() { xmllint --xpath "$2" "$1/junit.xml"; }
