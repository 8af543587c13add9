#!/usr/bin/env bash
# The worked examples as a user meets them: installed, and copied out of the source tree.
# shellcheck disable=SC2016 # The $ names are jq's.
. scripts/test_lib.sh
make -s install PREFIX="$SCRATCH/prefix" >/dev/null
LOCKSTEP=$SCRATCH/prefix/bin/lockstep
cd "$SCRATCH" || exit
cp -r prefix/share/lockstep/rtl_bind/examples/* .

# night CODE EXAMPLE OPTION...
night() {
    rm -rf night
    expect_exit "$1" "$LOCKSTEP" nightly --json --dut "$2/binding.json" -o night "${@:3}"
}

# finds_and_shrinks EXAMPLE MUTANT MOST_INSTRUCTIONS OPTION...
finds_and_shrinks() {
    local trace
    night 1 "$1" --mutant "$2" --seeds 1..20 "${@:4}"
    expect_json "[.buckets[].shrunk.instructions] | min <= $3"
    trace=$(jq -r '.buckets | min_by(.shrunk.instructions).shrunk.trace' out)
    expect_exit 1 "$LOCKSTEP" replay "$trace" --json
    expect_json .replay.exact
    expect_exit 1 "$LOCKSTEP" bisect "$trace"
    expect_exit 0 "$LOCKSTEP" replay "$trace" --mutant none
    expect_exit 0 "$LOCKSTEP" show "$trace"
}

relu_is_checked() {
    [ "$(wc -l <"npu_relu/$1")" -le 30 ]
    night 0 npu_relu --reference "npu_relu/$1" --seeds 1..20
    # Its operands have no reset, so a COMPUTE needs 32 loads.
    finds_and_shrinks npu_relu relu-skips-last-row 45 --reference "npu_relu/$1"
    expect_text 'signature +1:value:acc:RELU'
}

wide_npu_is_checked() {
    night 0 npu_32x32 --seeds 1..10
    expect_json '.compared.result % 32 == 0 and .compared.result > 0'
    mkdir narrow
    sed 's/c < Size/c < 31/' npu_rtl/npu.sv >narrow/npu.sv
    night 1 npu_32x32 --rtl narrow --seeds 1..10 --no-shrink
}

divcrc_passes() {
    [ "$(cat divcrc/model.py divcrc/divcrc_probe.sv | wc -l)" -le 150 ]
    night 0 divcrc --seeds 1..40
    expect_json '.totals.out_of_order > 100 and .coverage.hit > 0'
}

check "RELU in C" relu_is_checked relu.c
check "RELU in Python" relu_is_checked relu.py
check "the 32 x 32 NPU passes, and fails without its last column" wide_npu_is_checked
check "divcrc passes, out of order" divcrc_passes
for bug in $(jq -r '.[].name' divcrc/mutants.json); do
    check "a night finds and shrinks divcrc's $bug" finds_and_shrinks divcrc "$bug" 8
done
