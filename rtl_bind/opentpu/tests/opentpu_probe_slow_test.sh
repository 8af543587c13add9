#!/usr/bin/env bash
# The probe for openTPU's own RTL, on stand-ins that play event logs back. This makes three builds,
# with the newest Verilator at hand. With EXHAUSTIVE=1, as `make opentpu-probe` has it, both
# Verilators get every test, and the logs of every configuration.
source rtl_bind/opentpu/tests/stand_in.sh
EXHAUSTIVE=${EXHAUSTIVE:-}

# run_stand_in CODE CASE [PLUSARG...], of the design that the variables below name.
DUT=opentpu PARAMETERS={} OPTIONS=(--rtl "$OLDER")
run_stand_in() {
    jq -n --arg dut $DUT --argjson parameters "$PARAMETERS" \
        '{extends: $dut, $parameters, plusargs: $ARGS.positional}' --args "${@:3}" >binding.json
    expect_exit "$1" "$LOCKSTEP" run "$2" --dut ./binding.json "${OPTIONS[@]}" --json \
        --trace run.trace --events-out seen.txt
}

# So small an array leaves most of DRAM to the sparse words, and ends within a page.
use_later() { PARAMETERS='{"DRAM_WORDS": 1000}' OPTIONS=(--rtl "$LATER" "${LISTED[@]}"); }

# play CASE [SED_SCRIPT]
play() { sed -E "${2:-}" "$1/events.txt" | as_signals >events.txt; }

# The order of lines within a cycle, and the cycle of the end, are the probe's own. An RLD that
# is done at the edge after its write looks the same as one that is done with it.
events_of() {
    grep -Ev -e '^#' -e '^[0-9]+ [0-9]+ (end|observe|beat|audit)' |
        awk '$3 == "reg" { at[$2, $4] = $1 } $3 == "done" && at[$2, $4] == $1 - 1 { $1-- } 1' |
        sed -E 's/( reg [0-9]+ [0-9]+ )0+(.)/\1\2/' | sort
}
saw_the_same_events() { diff <(events_of <events.txt) <(IS_LATE=1 as_signals seen.txt | events_of); }

# diverges FILTER CASE [PLUSARG...]
diverges() {
    run_stand_in 1 "${@:2}"
    expect_json ".divergence | $1"
}

passes_the_recording() {
    play "$OLDER_CASE"
    run_stand_in 0 "$OLDER_CASE"
    # Six copies of TMEM, DRAM, and ACT RAM with its scales: at the halt and again at the end.
    expect_json '.retired == 12 and .audited == 2 * (6 * 65536 + 1048576 + 8 * 64 * 33)'
    saw_the_same_events
    [ ! -e "$OLDER_CASE/dram_out_0.bin" ]
}

reports_faulty_events() {
    play "$OLDER_CASE" 's/acc 1 105 14156824576/acc 1 105 -14156824576/'
    diverges '.index == 6 and .kind == "value" and .space == "acc"' "$OLDER_CASE"
    play "$OLDER_CASE" 's/ done 7$/ error/'
    diverges '.kind == "protocol"' "$OLDER_CASE"
    play "$OLDER_CASE" 's/^64 0 issue 11 .*/&\n64 0 reg 11 9 00000001/'
    diverges '.index == 11 and .kind == "stray" and .space == "reg"' "$OLDER_CASE"
}

watches_after_the_halt() {
    play "$OLDER_CASE" 's/.* end$/380 0 tmem 3 300 3fc00000/'
    diverges '.kind == "stray" and .space == "tmem"' "$OLDER_CASE"
    play "$OLDER_CASE" 's/.* end$/380 0 error/'
    diverges '.kind == "protocol"' "$OLDER_CASE"
}

# finds_corruption SPACE INDEX CASE PLUSARG...
finds_corruption() {
    diverges ".kind == \"storage\" and .space == \"$1\" and .index == $2" "${@:3}"
}

audits_every_array() {
    play "$OLDER_CASE"
    for copy in 0 1 2 3 4 6; do
        finds_corruption tmem 7 "$OLDER_CASE" "+tmem_fault=0,30$copy" "+tmem_fault_port=$copy"
    done
    finds_corruption act 5 "$OLDER_CASE" +act_fault
    finds_corruption act 5 "$OLDER_CASE" +scale_fault
    finds_corruption dram 10 "$OLDER_CASE" +dram_fault=385 # Too late for the halt's audit.
    finds_corruption dram 10 "$OLDER_CASE" +dram_deaf
}

# shown_by SEED PLUSARG...
shown_by() {
    rm -f shown.txt
    local OPTIONS=("${OPTIONS[@]}" --timing-seed "$1")
    run_stand_in 0 "$OLDER_CASE" "${@:2}" >&2
    cat shown.txt
}

draws_timing_plusargs() {
    play "$OLDER_CASE"
    [ "$(shown_by 1 +show=tm_ddly)" = 0 ]
    [ "$(shown_by 77 +show=axi_seed)" = 77 ]
    [ "$(shown_by 77 +show=axi_seed +axi_seed=5)" = 5 ]
    for seed in 2 3 4 5 6 7; do shown_by $seed +show=tm_ddly; done >delays
    [ "$(sort -u delays | wc -l)" -gt 1 ]
    [ "$(shown_by 7 +show=tm_ddly)" = "$(tail -n 1 delays)" ]
}

passes_the_later_recording() {
    use_later
    play "$LATER_CASE"
    run_stand_in 0 "$LATER_CASE"
    expect_json '.retired == 7'
    saw_the_same_events
    play "$LATER_CASE" 's/reg 0 1 00000002/reg 0 1 00000000/'
    diverges '.index == 0 and .kind == "value" and .space == "reg"' "$LATER_CASE"
}

audits_the_later_arrays() {
    use_later
    play "$LATER_CASE"
    finds_corruption act 4 "$LATER_CASE" +act_fault
    finds_corruption dram 3 "$LATER_CASE" +dram_fault=2049
    truncate -s 0 "$LATER_CASE/dram_0.bin" # Now the design holds no word of that page.
    finds_corruption dram 3 "$LATER_CASE" +dram_deaf
}

# gets_its_verdict VECTOR
gets_its_verdict() {
    echo "$1"
    zcat "$1/events.txt.gz" | as_signals >events.txt
    if jq -e '.expect.verdict == "pass"' "$1/case.json"; then
        run_stand_in 0 "$1"
        saw_the_same_events
    else
        run_stand_in 1 "$1"
        # shellcheck disable=SC2016 # $case is jq's.
        expect_json --slurpfile case "$1/case.json" \
            '.divergence | {slice, index, kind} == ($case[0].expect | {slice, index, kind})'
    fi
}

plays_the_older_logs() {
    local played=0 vector
    for vector in "$SHARED"/vectors/rtl/*/; do
        [ -n "$EXHAUSTIVE" ] || jq -e '.config | .S == 1 and .D == 32' "$vector/case.json" || continue
        gets_its_verdict "$vector"
        played=$((played + 1))
    done
    [ "$played" -gt 0 ]
}

# plays_the_later_logs FILTER: those whose tb_top it holds for.
plays_the_later_logs() {
    local played=0 vector
    for vector in "$SHARED"/vectors-later/*/; do
        jq -e ".tb_top | $1" "$vector/case.json" || continue
        if [ -f "$vector/effects_0.txt.gz" ]; then
            zcat "$vector/effects_0.txt.gz" >listing
            LISTING=$PWD/listing
            use_later
            jq -e '.tb_top.AW' "$vector/case.json" || PARAMETERS={}
        else
            DUT=opentpu-board OPTIONS=(--rtl "$LATER")
        fi
        gets_its_verdict "$vector"
        played=$((played + 1))
    done
    [ "$played" -gt 0 ]
}

audits_grouped_act_ram() {
    plays_the_later_logs .WG
    diverges '.kind == "storage" and .space == "act"' "$SHARED/vectors-later/clean-groups-1" +act_fault
}

# A QST, and a host write that lands while it runs, 64 bytes apart or less.
follows_the_board() {
    DUT=opentpu-board
    rm -rf board && mkdir board
    jq '{config}' "$SHARED/vectors-later/clean-board-1/case.json" >board/case.json
    printf '%s\n' 'QST dst=0xff000 scales=0xff100 src=0 rows=1 kb=1 step=1' \
        'ST dst=0x80000 src=0 words=1' HALT >board/prog_0.s
    "$LOCKSTEP" run board --dut demo-otpu --events-out wide.txt
    # That core's QST stores two words a cycle, and the older revision's one.
    awk 'NR > 1 { $1 *= 2 }
         $3 == "dram" && $4 == 2 { print $1++, $2, $3, $4, $5, substr($6, 1, 8); $5 += 4; $6 = substr($6, 9) }
         1' wide.txt | sort -s -n -k1,1 >board/events.txt
    play board
    printf '%s\n' '14 3fc50 1' '14 3fc51 2' >board/poke_0.txt
    run_stand_in 0 board
    [ "$(grep -c '^20 0 host' seen.txt)" = 2 ]
    finds_corruption dram 1 board +dram_fault=131072
    echo '14 3fc4f 1' >board/poke_0.txt
    run_stand_in 2 board
    expect_json '.verdict == "illegal"'
}

# builds_passively ARGUMENT...
builds_passively() {
    rm -rf tb
    # conda-forge's Verilator would otherwise ask for its own compilers.
    with_probe --binary --threads 2 -Wno-UNOPTTHREADS --Mdir tb "$@" \
        -MAKEFLAGS 'CXX=c++ LINK=c++ AR=ar VM_PARALLEL_BUILDS=0 OPT_FAST=-O0 OPT_GLOBAL=-O0'
}

# run_passively CODE DIRECTORY PLUSARG...
run_passively() {
    rm -f passive.trace
    LOCKSTEP_TRACE=passive.trace expect_exit "$1" bash -c '"$@" || exit 1' _ tb/Vtb_top "+dir=$2" "${@:3}"
}

# move_to_dram DIRECTORY: its program goes to byte 2048.
move_to_dram() {
    printf '%b' "$(sed 's/../\\x&/g' "$1/prog_0.hex" | tr -d '\n')" |
        dd of="$1/dram_0.bin" bs=2048 seek=1 conv=notrunc
    rm "$1/prog_0.hex"
}

# fails_passively FILTER DIRECTORY PLUSARG...
fails_passively() {
    run_passively 1 "${@:2}"
    expect_exit 1 "$LOCKSTEP" replay passive.trace --offline --json
    expect_json ".divergence | $1"
}

passes_passively() {
    play "$OLDER_CASE"
    "$LOCKSTEP" asm "$OLDER_CASE" -o first
    run_passively 0 first +arg0=7 +runs=3
    expect_text '36 instructions'
    rm -rf boot && cp -r first boot
    move_to_dram boot
    run_passively 0 boot +arg0=7 +boot +boot_addr=2048 +boot_n=12
    expect_text '12 instructions'
}

fails_and_leaves_a_trace() {
    fails_passively '.index == 3 and .space == "reg"' first +arg0=8
    fails_passively '.index == 7 and .kind == "storage"' first +arg0=7 +tmem_fault=0,301
    fails_passively '.index == 10 and .kind == "storage"' first +arg0=7 +dram_fault=385 +runs=2
}

fails_with_an_instruction_in_flight() {
    play "$OLDER_CASE" '/ done 10$/d; / halt$/d'
    run_passively 1 first +arg0=7 +max_cycles=200
    expect_text 'incomplete|hang'
}

CACHED=(+boot +boot_addr=2048 +boot_n=7)
passes_from_the_instruction_cache() {
    play "$LATER_CASE" 's/dram 0 8192 /dram 0 8589942784 /'
    sed 's/^M 8192 /M 8589942784 /' "$LISTING" >listing
    rm -rf cached && mkdir cached && cp "$TESTS/later_recording/prog_0.hex" cached
    move_to_dram cached
    echo '80000900 12345678' >cached/dram_hi_0.txt
    export LOCKSTEP_REFERENCE=$TESTS/listing_reference.c LISTING=$PWD/listing
    run_passively 0 cached "${CACHED[@]}"
    expect_text '7 instructions'
    fails_passively '.index == 3 and .kind == "storage"' cached "${CACHED[@]}" +dram_deaf
    expect_exit 0 "$LOCKSTEP" show passive.trace --extract exported
    jq -e '.config | .AW == 36 and .ICACHE and .QONCE and (.FSUM | not)' exported/case.json
    run_passively 1 cached
    expect_text 'ICACHE runs a program only from DRAM'
}

asks_for_a_reference() {
    run_passively 1 cached "${CACHED[@]}"
    # Which is named first depends on the order of the initial blocks.
    expect_text '(AW = 36|QONCE = 1|DRAM_BYTES is 68719476736).*--reference'
}

test_all() {
    check "$1: the recording passes, with the same events" passes_the_recording
    check "$1: faulty events are reported" reports_faulty_events
    check "$1: a write or an error long after the halt is reported" watches_after_the_halt
    check "$1: the audit reads every array" audits_every_array
    check "$1: the timing seed draws the timing plusargs" draws_timing_plusargs
    check_shared "$1: logs of the older RTL come out as they went in" plays_the_older_logs

    check "$1: the later revision's recording passes" passes_the_later_recording
    check "$1: the audit reads its ACT RAM and sparse DRAM" audits_the_later_arrays
    check_shared "$1: logs of its features come out as they went in" plays_the_later_logs .AW

    check "$1: it builds in a testbench of its own" builds_passively -F "$LATER" -GAW=36 -GICACHE=1 \
        -GQONCE=1 -GQUANT_PW=2 -GQUANT_SWW=4 -GMCOLS=2 -GTMEM_WORDS=64
    check "$1: a program in the instruction cache reaches DRAM above 4 GiB" \
        passes_from_the_instruction_cache
    check "$1: a feature that the built-in model lacks asks for --reference" asks_for_a_reference
    [ -n "$EXHAUSTIVE" ] || return 0

    check_shared "$1: logs of the plain later RTL come out as they went in" \
        plays_the_later_logs '. == {}'
    check_shared "$1: so do those with weight groups, whose ACT RAM is audited" audits_grouped_act_ram
    check_shared "$1: so do those of the board" plays_the_later_logs .AXI
    check_shared "$1: the board's host writes, beats and memory are followed" follows_the_board

    check "$1: the older revision builds in a testbench of its own" builds_passively "$OLDER"/*.sv
    check "$1: three runs, and a program that boots from DRAM, pass" passes_passively
    check "$1: a passive failure leaves a trace that replays offline" fails_and_leaves_a_trace
    check "$1: an instruction in flight at \$finish is no pass" fails_with_an_instruction_in_flight
}

if [ ! -x "$CURRENT" ]; then
    skip "the probe under the current Verilator" "none at $CURRENT"
elif [ "$VERILATOR" != "$CURRENT" ]; then
    VERILATOR=$CURRENT test_all "current Verilator"
    [ -n "$EXHAUSTIVE" ] || exit 0
fi
test_all Verilator
