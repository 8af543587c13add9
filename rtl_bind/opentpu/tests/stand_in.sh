# shellcheck shell=bash disable=SC2034
# What the tests of the openTPU probe share. They run in $SCRATCH, where the stand-in finds the
# events.txt that it plays.
source scripts/test_lib.sh
TESTS=$ROOT/rtl_bind/opentpu/tests
OLDER=$TESTS/stand_in
LATER=$TESTS/stand_in/later.f
CURRENT=${VERILATOR_CURRENT:-$ROOT/build/tools/bin/verilator}
LISTED=(--reference "$TESTS/listing_reference.c")
export LISTING=$TESTS/later_recording/effects_0.txt
export VERILATOR=${VERILATOR:-verilator}

OLDER_CASE=$SCRATCH/older
LATER_CASE=$SCRATCH/later
cp -r "$TESTS/recording" "$OLDER_CASE"
cp -r "$TESTS/later_recording" "$LATER_CASE"
seq 100 163 | tr '\n' A >"$OLDER_CASE/dram_0.bin"
seq 1000 2999 | head -c 10000 >"$LATER_CASE/dram_0.bin"
cd "$SCRATCH" || exit

# with_probe ARGUMENT...: a user's own Verilator command.
with_probe() {
    local flags
    read -ra flags < <("$LOCKSTEP" flags --dut opentpu)
    "$VERILATOR" -Wall --top-module tb_top "$@" "${flags[@]}"
}

# as_signals [LOG]: a probe that reads registers where they are stored reports each write, and the
# done that waits for it, one edge late. This moves them back to where the stand-in makes them.
# Only an LI or ADDI shows that a log is late, so IS_LATE=1 says so for a log that may have none.
as_signals() {
    local log=$SCRATCH/log.$BASHPID
    cat "$@" >"$log"
    awk -v is_late="${IS_LATE:-0}" '
         $3 == "issue" { issued[$2, $4] = $1; is_control[$2, $4] = $6 ~ /0[0-4]$/ }
         NR == FNR { is_late += $3 == "reg" && is_control[$2, $4] && $1 > issued[$2, $4]; next }
         $3 == "reg" && is_late { written[$2, $4] = $1-- }
         $3 == "done" && is_control[$2, $4] { $1 = issued[$2, $4] }
         $3 == "done" && written[$2, $4] == $1 { $1-- }
         FNR > 1' "$log" "$log" | sort -s -n -k1,1
}
