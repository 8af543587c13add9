#!/usr/bin/env bash
# What can be said of the probe and the binding for openTPU's own RTL without compiling a design.
source rtl_bind/opentpu/tests/stand_in.sh

# conda-forge's Verilator is the one that the real design needs.
[ ! -x "$CURRENT" ] || VERILATOR=$CURRENT

is_free_of_warnings() {
    with_probe --lint-only --timing "$OLDER"/*.sv -GS=2 -GD=128 -GMCOLS=2 -GLANES=4 -GAXI=1
    with_probe --lint-only --timing -F "$LATER" -GD=128 -GMCOLS=2 -GWG=8 -GAW=36 -GLANES=4
}

# As openTPU's own runner builds it at AXI=0.
needs_no_board_memory() {
    local sources=("$OLDER"/*.sv)
    with_probe --lint-only --timing -GLANES=2 "${sources[@]/*otpu_native_mem.sv/-Wall}"
}

# refuses NAME ARGUMENT...
refuses() {
    expect_exit 1 with_probe --lint-only --timing -GMCOLS=2 -GLANES=2 -F "$LATER" "${@:2}"
    expect_text "lockstep: $1 is [0-9]+, but the openTPU probe follows at most"
}

refuses_what_it_cannot_follow() {
    refuses TMEM_IMPL -GTMEM_IMPL=1 -GAXI=2 -GACT_UCOLS=1 -GLANES=64 -GQUANT_PW=2 -GQUANT_SWW=32
    for name in AXI ACT_UCOLS LANES 'bits.act_we.' 'bits.sw_be.'; do expect_text "$name is "; done
}

# parameters_for CASE OPTION...: as a JSON object, from a Verilator that only notes its arguments.
parameters_for() {
    cat >noting <<END
#!/bin/sh
for word; do if [ -f "\$word" ]; then cat "\$word"; else echo "\$word"; fi; done >"$SCRATCH/noted"
! grep -q tb_top "$SCRATCH/noted" && exec "$VERILATOR" "\$@"
END
    chmod +x noting
    LOCKSTEP_CACHE=$SCRATCH/cache VERILATOR=$SCRATCH/noting \
        expect_exit 125 "$LOCKSTEP" run "$@" --rtl "$LATER"
    tr -d '"' <noted | sed -En "s/^-G(.*)=(.*'.)?(.*)/{\"\1\": \3}/p" | jq -s add >"$SCRATCH/out"
}

# Verilator refuses a parameter that the top lacks.
gives_the_older_revision_only_its_own_parameters() {
    parameters_for "$OLDER_CASE" --dut opentpu
    expect_json '. == {S: 1, D: 32, MCOLS: 8, ACT_ROWS: 8, ACT_BLOCKS: 64, TMEM_WORDS: 65536,
        IMEM_WORDS: 65536, LANES: 8, DRAM_WORDS: 262144}'
}

gives_the_recorded_parameters() {
    local name vector
    for name in features-0 groups-0 plain-0 board-1; do
        vector=$SHARED/vectors-later/clean-$name
        if [ "$name" = board-1 ]; then
            parameters_for "$vector" --dut opentpu-board
        else
            zcat "$vector/effects_0.txt.gz" >listing
            LISTING=$PWD/listing parameters_for "$vector" --dut opentpu "${LISTED[@]}"
        fi
        # shellcheck disable=SC2016 # $case is jq's.
        expect_json --slurpfile case "$vector/case.json" '. + $case[0].tb_top == . and
            (keys - ($case[0].tb_top | keys) - ["S", "D", "MCOLS", "ACT_ROWS", "ACT_BLOCKS",
                "TMEM_WORDS", "IMEM_WORDS", "LANES", "DRAM_WORDS"]) == []'
    done
}

explains_missing_signals() {
    cp -r "$OLDER" renamed
    sed -i 's/\bdx_l\b/sums/' renamed/*.sv
    expect_exit 125 "$LOCKSTEP" run "$OLDER_CASE" --dut opentpu --rtl renamed
    expect_text 'dx_l: the value of a drained accumulator'
    cp "$OLDER"/*.sv renamed
    sed -i 's/\bact_dup\b/twice/g' renamed/*.sv
    expect_exit 125 "$LOCKSTEP" run "$OLDER_CASE" --dut opentpu --rtl renamed
    expect_text 'act_dup: the second row'
}

check "the probe causes no warning in either revision" is_free_of_warnings
if [ -x "$CURRENT" ]; then
    check "the probe builds without the board's memory" needs_no_board_memory
else
    skip "the probe builds without the board's memory" "no Verilator at $CURRENT"
fi
check "what the probe cannot follow is refused by name" refuses_what_it_cannot_follow
check "the older revision gets only its own parameters" \
    gives_the_older_revision_only_its_own_parameters
check_shared "configurations give the parameters that the real RTL was built with" \
    gives_the_recorded_parameters
check "a missing signal is named, with its purpose" explains_missing_signals
