#!/usr/bin/env bash
# Which of a command's Verilator calls get the probes. Nothing is compiled here.
. scripts/test_lib.sh
cd "$SCRATCH" || exit 1

cp "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" design.sv
echo 'module other; endmodule' >other.sv

# wrapped CODE SCRIPT
wrapped() { expect_exit "$1" "$LOCKSTEP" wrap --json --dut npu -o checked -- bash -ec "$2"; }
has_probes() { grep -q liblockstep "$1"/*.mk; }

usage_is_explained() {
    expect_exit 2 "$LOCKSTEP" wrap --dut npu -o never pytest
    expect_text 'needs -- and then'
    expect_exit 2 "$LOCKSTEP" wrap -o never -- true
    expect_text 'needs --dut'
    expect_exit 2 "$LOCKSTEP" wrap --dut npu -o checked -- no-such-runner
    expect_text 'no-such-runner: No such file'
}

nothing_checked_fails() {
    wrapped 2 'echo noise; verilator --version >version'
    expect_json '.totals.cases == 0 and (.message | test("no simulation was checked"))'
    [ -s checked/report.html ] && [ -s checked/junit.xml ]
    [ "$(cat version)" != "$("${VERILATOR:-verilator}" --version)" ]
    grep -F "$("${VERILATOR:-verilator}" --version)" version
    wrapped 2 'exit 7'
    expect_json '.problems[0] == "the command failed, with exit code 7"'
}

only_the_target_is_probed() {
    wrapped 2 "echo '--cc --exe main.cpp -Mdir holds design.sv' >list.vc; verilator -f list.vc
        verilator --cc --exe main.cpp -Mdir lacks other.sv
        verilator --cc --exe main.cpp -Mdir unused --top-module other other.sv design.sv
        verilator --cc --exe main.cpp -Mdir own design.sv \$('$LOCKSTEP' flags --dut npu)
        verilator --lint-only design.sv"
    expect_json '.totals.cases == 0' # A build that failed would count as one.
    has_probes holds
    has_probes own
    [ "$(grep -l liblockstep lacks/*.mk unused/*.mk)" = "" ]
}

a_build_that_the_probes_break_is_an_error() {
    sed 's/\bactive_bank\b/bank/g' design.sv >renamed.sv
    wrapped 2 'verilator --cc -Mdir broken renamed.sv || true'
    expect_json '.totals.errors == 1 and (.errors[0].examples[0].message | test("did not build"))'
}

# A build that the command does not make again is put back, and other designs' are never touched.
stale_builds_are_set_aside() {
    "${VERILATOR:-verilator}" --cc --exe main.cpp -o sim -Mdir plain design.sv
    echo old | tee plain/sim >lacks/Vother
    wrapped 2 'ls plain/sim lacks/Vother holds/*.mk >seen || true'
    [ "$(grep -c plain seen)" = 0 ]
    grep lacks/Vother seen
    grep holds/Vdesign.mk seen
    [ "$(cat plain/sim)" = old ] && [ -f plain/Vdesign.mk ]
}

check "bad usage is explained" usage_is_explained
check "a command that checks nothing fails, and sees another version" nothing_checked_fails
check "only designs that hold the target get the probes, and only once" only_the_target_is_probed
check "a build that the probes break is an error, though the runner goes on" a_build_that_the_probes_break_is_an_error
check "builds without probes are out of sight while the command runs" stale_builds_are_set_aside
