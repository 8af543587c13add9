#!/usr/bin/env bash
# The machine instructions that the openTPU probe adds to a cycle in which nothing happens, counted by
# valgrind on the stand-in.
source rtl_bind/opentpu/tests/stand_in.sh
set -eo pipefail
command -v valgrind >/dev/null || { echo "the idle probe: skipped, no valgrind" && exit; }
[ ! -x "$CURRENT" ] || VERILATOR=$CURRENT
export LOCKSTEP_HANG_CYCLES=1000000
echo '4 0 begin' >events.txt
"$LOCKSTEP" asm "$OLDER_CASE" -o idle >/dev/null

# instructions BUILD CYCLES
instructions() {
    valgrind --tool=callgrind --callgrind-out-file=counts "$1/Vtb_top" +dir=idle "+max_cycles=$2" \
        >/dev/null 2>&1 || true
    awk '/^summary/ { print $2 }' counts
}
per_cycle() { echo $((($(instructions "$1" 20000) - $(instructions "$1" 10000)) / 10000)); }

build=(--binary -O3 -MAKEFLAGS 'CXX=c++ LINK=c++ AR=ar OPT_FAST=-O1' "$OLDER"/*.sv)
with_probe --Mdir probed "${build[@]}" >/dev/null
"$VERILATOR" --top-module tb_top --Mdir bare "${build[@]}" >/dev/null
echo "the openTPU probe's instructions in an idle cycle: $(($(per_cycle probed) - $(per_cycle bare)))"
