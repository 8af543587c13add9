#!/usr/bin/env bash
# The build cache's promises and the errors of a build, on copies of the demo NPU.
# shellcheck disable=SC2016 # Backticks and dollars here belong to Verilog.
. scripts/test_lib.sh
export LOCKSTEP_CACHE="$SCRATCH/the cache"
NPU=$ROOT/rtl_bind/demo_npu/rtl/npu.sv
cd "$SCRATCH" || exit

run() { "$LOCKSTEP" run --seed 1 --length 60 --json "$@"; }
copy_npu() { mkdir -p "$1" && sed "${2:-}" "$NPU" >"$1/npu.sv"; }
expect_no_build() { [ "$(grep -c building "$SCRATCH/err")" = 0 ]; }

# A compiler that leaves half an object file, and kills the whole build.
killed_build() {
    cat >killer <<'END'
#!/bin/bash
[[ " $* " == *" -c "* ]] || exec g++ "$@"
echo junk >half.o
kill -KILL 0
END
    chmod +x killer
    CXX=$PWD/killer expect_exit 137 setsid "$LOCKSTEP" run --seed 1 --dut demo-npu
    [ -n "$(find "$LOCKSTEP_CACHE/work" -name '*.o')" ]
    [ -z "$(find "$LOCKSTEP_CACHE" -path '*/work' -prune -o -type f -size +0 -name '*.*o' -print)" ]
}
check "a killed build puts nothing in the cache" killed_build

shared_build() {
    run --dut demo-npu >first.out 2>first.err &
    expect_exit 0 run --dut demo-npu
    wait $!
    [ "$(cat first.err "$SCRATCH/err" | grep -c building)" = 1 ]
    [ -z "$(ls "$LOCKSTEP_CACHE/work")" ]
}
check "two runs then share one build, and clear up after the killed one" shared_build

same_content() {
    copy_npu "else where; 'x'"
    CXX=/no/compiler expect_exit 0 run --dut demo-npu --rtl "else where; 'x'"
    expect_no_build
}
check "the same RTL in another place is not built again" same_content

# The last lane comes from a header that only Verilator can find, through a macro.
unforeseen_include() {
    local rtl="a b#(c)'*"
    copy_npu "$rtl" 's/^module npu/`define NAME "last.svh"\n`include `NAME\n&/; s/== 4.d15/== `LAST/'
    echo "\"$rtl/npu.sv\" \"+incdir+$rtl\"" >files.f
    echo '`define LAST 15' >"$rtl/last.svh"
    expect_exit 0 run --dut demo-npu --rtl files.f
    echo '`define LAST 14' >"$rtl/last.svh"
    expect_exit 1 run --dut demo-npu --rtl files.f
}
check "an edited header is noticed, even one named by a macro in an odd directory" unforeseen_include

manual_example() {
    copy_npu rtl
    cp "$ROOT/harness/design/tests/npu_tile.sv" rtl
    sed -n '/^```json/,/^```$/{/```/!p}' "$ROOT/docs/reference/bindings.md" >tile.json
    expect_exit 0 run --dut tile.json
    expect_json '.retired >= 50 and .compared.acc > 0'
    local throttled
    throttled=$(jq .cycles "$SCRATCH/out")
    expect_exit 0 run --dut demo-npu
    expect_json ".cycles < $throttled"
}
check "the manual's example binding passes, with its parameter" manual_example

syntax_error() {
    copy_npu broken 's/assign taken =/assign taken = =/'
    expect_exit 125 run --dut npu --rtl broken
    expect_text '^%Error: .*broken/npu.sv:[0-9]+:[0-9]+: syntax error'
    expect_json '.verdict == "error"'
    echo '{"extends": "npu", "minimum_verilator": {"version": "99.0", "reason": "why"}}' >new.json
    expect_exit 125 run --dut new.json --rtl broken
    expect_text 'newer one, such as 99.0 \(why\)'
}
check "Verilator's error is shown, with exit 125" syntax_error

missing_signal() {
    copy_npu renamed 's/active_bank/front/g'
    expect_exit 125 run --dut npu --rtl renamed
    expect_text 'active_bank: the bank that COMPUTE reads'
}
check "a signal that the RTL lacks is named, with its purpose" missing_signal

bad_requests() {
    mkdir empty
    copy_npu 'co$t'
    copy_npu moved 's/\[31:18\]/[31-:14]/'
    refused() { expect_exit 2 run "${@:2}" && expect_text "$1"; }
    refused 'name it with --rtl' --dut npu
    refused 'absent.sv: No such file' --dut npu --rtl absent.sv
    refused 'empty: holds no Verilog' --dut npu --rtl empty
    refused 'co\$t/npu.sv: Verilator cannot take' --dut npu --rtl 'co$t'
    refused "no mutant 'nothing'" --dut demo-npu --mutant nothing
    refused 'npu-bug-001 does not fit.*0 times' --dut demo-npu --rtl moved --mutant npu-bug-001
    refused 'no probe for its ports' --dut demo-otpu --ports-only
    refused 'runs npu programs' --dut demo-npu --isa otpu
}
check "bad sources and options are refused by name" bad_requests

missing_tools() {
    VERILATOR=/no/verilator expect_exit 125 run --dut demo-npu
    expect_text "VERILATOR is '/no/verilator'"
    PATH=/nowhere VERILATOR='' CXX='' expect_exit 2 "$LOCKSTEP" doctor
    expect_text '^MISSING +verilator .*apt install verilator'
    expect_text '^MISSING +compiler .*apt install g\+\+'
    expect_exit 0 "$LOCKSTEP" doctor --json
    expect_json '.checks | map(select(.required)) | length >= 4 and all(.found)'
}
check "a missing tool is named, by run and by doctor" missing_tools

listed_mutants() {
    expect_exit 0 "$LOCKSTEP" mutants --json
    expect_json '.mutants | length >= 60 and all(.name and .dut and .description)
        and (unique_by(.name) | length) == length'
    expect_exit 0 "$LOCKSTEP" mutants --mechanical --json
    expect_json '.mutants | length >= 200 and (unique_by(.name) | length) == length'
}
check "every mutant fits the RTL" listed_mutants
