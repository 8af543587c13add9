#!/usr/bin/env bash
# The probe for openTPU's own RTL, on a stand-in that plays event logs back. To spare builds, only
# the newest Verilator at hand gets every test; `make opentpu-probe` gives both all of them, and
# plays the logs of every configuration.
# shellcheck source=scripts/test_lib.sh
source scripts/test_lib.sh
STAND_IN=$ROOT/rtl_bind/opentpu/tests/stand_in
CURRENT=${VERILATOR_CURRENT:-$ROOT/build/tools/bin/verilator}
EXHAUSTIVE=${EXHAUSTIVE:-}
CASE=$SCRATCH/case
cp -r rtl_bind/opentpu/tests/recording "$CASE"
seq 100 163 | tr '\n' A >"$CASE/dram_0.bin"
cd "$SCRATCH" || exit # The stand-in plays the events.txt here.

# run_stand_in CODE CASE [PLUSARG]
run_stand_in() {
    jq -n '{extends: "opentpu", plusargs: $ARGS.positional}' --args "${@:3}" >binding.json
    expect_exit "$1" "$LOCKSTEP" run "$2" --dut ./binding.json --rtl "$STAND_IN" --json \
        --trace run.trace --events-out seen.txt
}

# The order of lines within a cycle, and the cycle of the end, are the probe's own.
events_of() { grep -v -e '^#' -e ' end$' "$1" | sort; }
saw_the_same_events() { diff <(events_of events.txt) <(events_of seen.txt); }

passes_the_recording() {
    cp "$CASE/events.txt" .
    run_stand_in 0 "$CASE"
    # Six copies of TMEM, DRAM, and ACT RAM with its scales: at the halt and again at the end.
    expect_json '.retired == 12 and .audited == 2 * (6 * 65536 + 1048576 + 8 * 64 * 33)'
    saw_the_same_events
    [ ! -e "$CASE/dram_out_0.bin" ]
}

reports_faulty_events() {
    sed 's/acc 1 105 14156824576/acc 1 105 -14156824576/' "$CASE/events.txt" >events.txt
    run_stand_in 1 "$CASE"
    expect_json '.divergence | .index == 6 and .kind == "value" and .space == "acc"'
    sed -E 's/ done 7$/ error/' "$CASE/events.txt" >events.txt
    run_stand_in 1 "$CASE"
    expect_json '.divergence.kind == "protocol"'
}

# finds_corruption SPACE INDEX PLUSARG...
finds_corruption() {
    run_stand_in 1 "$CASE" "${@:3}"
    expect_json ".divergence | .kind == \"storage\" and .space == \"$1\" and .index == $2"
}

audits_every_array() {
    cp "$CASE/events.txt" .
    for copy in 0 1 2 3 4 6; do
        finds_corruption tmem 7 "+tmem_fault=0,30$copy" "+tmem_fault_port=$copy"
    done
    finds_corruption act 5 +act_fault
    finds_corruption act 5 +scale_fault
    finds_corruption dram 10 +dram_fault=385 # Too late for the halt's audit.
}

plays_the_real_logs() {
    local played=0 vector
    for vector in "$SHARED"/vectors/rtl/*/; do
        [ -n "$EXHAUSTIVE" ] || jq -e '.config | .S == 1 and .D == 32' "$vector/case.json" || continue
        zcat "$vector/events.txt.gz" >events.txt
        if jq -e '.expect.verdict == "pass"' "$vector/case.json"; then
            run_stand_in 0 "$vector"
            saw_the_same_events
        else
            run_stand_in 1 "$vector"
            # shellcheck disable=SC2016 # $case is jq's.
            expect_json --slurpfile case "$vector/case.json" \
                '.divergence | {slice, index, kind} == ($case[0].expect | {slice, index, kind})'
        fi
        played=$((played + 1))
    done
    [ "$played" -gt 0 ]
}

explains_missing_signals() {
    rm -rf renamed && cp -r "$STAND_IN" renamed
    sed -i 's/\bdx_l\b/sums/' renamed/*.sv
    expect_exit 125 "$LOCKSTEP" run "$CASE" --dut opentpu --rtl renamed
    expect_text 'dx_l: the value of a drained accumulator'
    cp "$STAND_IN"/*.sv renamed
    sed -i 's/\bact_dup\b/twice/g' renamed/*.sv
    expect_exit 125 "$LOCKSTEP" run "$CASE" --dut opentpu --rtl renamed
    expect_text 'act_dup: the second row'
}

# with_probe ARGUMENT...: a user's own Verilator command.
with_probe() {
    local flags
    read -ra flags < <("$LOCKSTEP" flags --dut opentpu)
    "$VERILATOR" -Wall --top-module tb_top "$@" "$STAND_IN"/*.sv "${flags[@]}"
}

is_free_of_warnings() {
    with_probe --lint-only --timing
    with_probe --lint-only --timing -GS=2 -GD=128 -GMCOLS=4 -GACT_ROWS=8 -GLANES=16
}

builds_passively() {
    rm -rf tb
    # conda-forge's Verilator would otherwise ask for its own compilers.
    with_probe --binary --threads 2 -Wno-UNOPTTHREADS --Mdir tb \
        -MAKEFLAGS 'CXX=c++ LINK=c++ AR=ar VM_PARALLEL_BUILDS=0 OPT_FAST=-O0 OPT_GLOBAL=-O0'
}

# run_passively CODE DIRECTORY PLUSARG...
run_passively() {
    LOCKSTEP_TRACE=passive.trace expect_exit "$1" tb/Vtb_top "+dir=$2" +arg0=7 "${@:3}"
}

passes_passively() {
    cp "$CASE/events.txt" .
    "$LOCKSTEP" asm "$CASE" -o first
    run_passively 0 first +runs=3
    expect_text '36 instructions'
}

boots_passively() {
    rm -rf boot && cp -r first boot
    printf '%b' "$(sed 's/../\\x&/g' boot/prog_0.hex | tr -d '\n')" |
        dd of=boot/dram_0.bin bs=4096 seek=1 conv=notrunc
    rm boot/prog_0.hex
    run_passively 0 boot +boot +boot_addr=4096 +boot_n=12
    expect_text '12 instructions'
}

# fails_passively FILTER PLUSARG...
fails_passively() {
    rm -f passive.trace
    if LOCKSTEP_TRACE=passive.trace tb/Vtb_top +dir=first "${@:2}"; then return 1; fi
    expect_exit 1 "$LOCKSTEP" replay passive.trace --offline --json
    expect_json ".divergence | $1"
}

fails_and_leaves_a_trace() {
    fails_passively '.index == 3 and .space == "reg"' +arg0=8
    fails_passively '.index == 7 and .kind == "storage"' +arg0=7 +tmem_fault=0,301
    fails_passively '.index == 10 and .kind == "storage"' +arg0=7 +dram_fault=385 +runs=2
}

test_driven() {
    check "$1: the recording passes, with the same events" passes_the_recording
    check "$1: faulty events are reported" reports_faulty_events
    check "$1: the audit reads every array" audits_every_array
    check_shared "$1: logs of the real RTL come out as they went in" plays_the_real_logs
    check "$1: a missing signal is named, with its purpose" explains_missing_signals
}

test_passive() {
    check "$1: a --binary --threads testbench builds" builds_passively
    check "$1: three runs pass passively" passes_passively
    check "$1: a program that boots from DRAM passes" boots_passively
    check "$1: a passive failure leaves a trace that replays offline" fails_and_leaves_a_trace
}

export VERILATOR=${VERILATOR:-verilator}
check "Verilator: the probe causes no warning" is_free_of_warnings
if [ -n "$EXHAUSTIVE" ] || [ ! -x "$CURRENT" ]; then
    test_driven Verilator
    test_passive Verilator
fi
if [ -x "$CURRENT" ]; then
    VERILATOR=$CURRENT
    check "current Verilator: the probe causes no warning" is_free_of_warnings
    test_driven "current Verilator"
    test_passive "current Verilator"
else
    skip "the probe under the current Verilator" "none at $CURRENT"
fi
