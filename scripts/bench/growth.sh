#!/usr/bin/env bash
# Time per instruction and memory must not grow with a run's length or its DRAM's size.
set -euo pipefail
source scripts/bench/verdicts.inc

# Each makes a case of THOUSANDS instructions with the same mix at any length: NAME THOUSANDS.
otpu_case() {
    mkdir "$scratch/$1"
    cat >"$scratch/$1/prog_0.s" <<END
LOOP count=$(($2 * 125)) body=8
LD dst=0 src=0 words=32
VOP ADD dst=64 a=64 b_imm imm=1.0 rows=1 cols=32
QACT src=64 rows=1 kb=1
MM int8 out=128 weights=1024 scales=2048 m=1 n=4 kb=1 ors=4 rs=32 srs=8
VOP RSUM dst=160 a=64 rows=1 cols=32
QST dst=8192 scales=12288 src=64 rows=1 kb=1 srs=32 drs=32
ST dst=4096 src=128 words=4
ADDI rd=r1 value=r1+1
HALT
END
}

npu_case() {
    build/lockstep gen --isa npu --seed 1 --length 1000 -o "$scratch/$1" >/dev/null
    local words
    words=$(<"$scratch/$1/prog_0.hex")
    for _ in $(seq "$2"); do echo "$words"; done >"$scratch/$1/prog_0.hex"
}

peak_memory() { at_most "$1" "$(jq '.peak_kib / 1024' "$scratch/2.json")" 64 MiB; }

npu_case npu-short 100
npu_case npu-long 1000
otpu_case otpu-short 100
otpu_case otpu-long 1000
for isa in npu otpu; do
    "$COST" probed 0 "$scratch/$isa-short" >/dev/null # Builds the design.
    side_by_side 25 probed "$scratch/$isa-short" probed "$scratch/$isa-long"
    at_most "$isa, time per instruction, 10^5 to 10^6" "$(percent_more '.seconds / .retired')" 10 %
    peak_memory "$isa, peak memory at 10^6"
done

side_by_side 10 probed "$scratch/otpu-short" probed "$scratch/otpu-short" DRAM_BYTES=$((1 << 32))
at_most "otpu, time per instruction, 1 MiB to 4 GiB" "$(percent_more .seconds)" 10 %
peak_memory "otpu, peak memory with 4 GiB"

for pages in 5000 50000; do
    mkdir "$scratch/pages-$pages"
    echo '{"config": {"DRAM_BYTES": 1073741824}}' >"$scratch/pages-$pages/case.json"
    printf '%s\n' "VOP FILL dst=0 b_imm imm=1.0 cols=8" "LOOP count=$pages body=2" \
        "ST dst=r1 src=0 words=8" "ADDI rd=r1 value=r1+4096" HALT >"$scratch/pages-$pages/prog_0.s"
done
side_by_side 15 probed "$scratch/pages-5000" probed "$scratch/pages-50000"
at_most "otpu, time per page written, 5,000 to 50,000" "$(percent_more '.seconds / .retired')" 20 %
exit "$MISSED"
