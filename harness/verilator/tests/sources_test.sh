#!/usr/bin/env bash
# Which sources a build takes. Each candidate refuses elaboration with its own name, so Verilator
# alone shows which was taken, and nothing is compiled.
# shellcheck disable=SC2016 # Backticks and dollars here belong to Verilog.
. scripts/test_lib.sh
cd "$SCRATCH" || exit
echo '{"isa": "npu", "top": "top", "driver": "npu", "probes": []}' >bare.json

put() { mkdir -p "$(dirname "$1")" && printf '%b\n' "$2" >"$1"; }
marked() { put "$1" "module $2; if (1) \$fatal(1, \"took $1\"); endmodule\n${3:-}"; }
fresh() { cd "$(mktemp -d -p "$SCRATCH")"; }
refused() {
    local wanted=$1
    shift
    expect_exit 125 "$LOCKSTEP" run --seed 1 --dut "$SCRATCH/bare.json" "$@"
    expect_text "$wanted"
}
takes() { refused "refuses to be built: .* took $1\$" "${@:2}"; }

lookups() {
    fresh
    put top.sv 'module top; leaf u(); endmodule'
    marked z/deep/leaf.v leaf
    marked a/leaf.sv leaf
    marked a/leaf.vp leaf
    marked cells.v leaf
    put z/deep/broken.v 'module ((('
    put x.f 'top.sv -y z/deep -y a'
    takes z/deep/leaf.v --rtl x.f
    put x.f '+incdir+a -y z/deep top.sv'
    takes a/leaf.sv --rtl x.f
    put x.f 'top.sv -y a -v cells.v'
    takes cells.v --rtl x.f
    rm a/leaf.sv
    put x.f 'top.sv +libext+.vp -y a -y absent -Wno-NOSUCHWARNING --threads 4'
    takes a/leaf.vp --rtl x.f
    expect_text 'skipped in the source list: --threads 4'
}
check "-y, -v and +incdir+ are searched in Verilator's order" lookups

macro_names() {
    fresh
    put rtl/top.sv '`define CELL(kind) kind``_cell\nmodule top; `CELL(fast) u(); endmodule'
    marked rtl/lib/fast_cell.sv fast_cell
    takes rtl/lib/fast_cell.sv --rtl rtl
    rm rtl/lib/fast_cell.sv
    marked rtl/lib/cells.sv fast_cell
    takes rtl/lib/cells.sv --rtl rtl
}
check "a directory builds with module names that macros make" macro_names

headers() {
    fresh
    put rtl/a/name.svh 'localparam Name = "a";'
    put rtl/a/common.svh ''
    put rtl/b/name.svh 'localparam Name = "b";'
    put rtl/a/top.sv 'module top;\n`include "name.svh"\nleaf u(); endmodule'
    put rtl/b/leaf.sv 'module leaf;\n`include "common.svh"\n`include "name.svh"
        if (Name == "b") $fatal(1, "took b"); else $fatal(1, "took a"); endmodule'
    takes b --rtl rtl
    expect_text 'rtl/b/leaf.sv:4:'
    put x.f '+incdir+rtl/a rtl/a/top.sv rtl/b/leaf.sv'
    takes a --rtl x.f
}
check "a header is found beside its file, unless a list says where" headers

relaxed_lists() {
    fresh
    put ip/p.sv 'package p; localparam Name = `NAME; endpackage'
    put ip/top.sv 'module top; import p::*; if (Name == "ip") $fatal(1, "took ip"); endmodule'
    put ip/x.f '\xef\xbb\xbf+define+NAME="ip"\r\ntop.sv\r\np.sv\r'
    takes ip --rtl ip/x.f
    refused 'p is in .*ip/p.sv, which is not among the sources' --rtl ip/top.sv
}
check "a list that Verilator cannot build as it stands is put in order" relaxed_lists

binds() {
    fresh
    put rtl/top.sv 'module top; endmodule'
    marked rtl/sva/checks.sv checks 'bind top checks u();'
    takes rtl/sva/checks.sv --rtl rtl
}
check "checks that a directory binds into the design are built" binds

checkout() {
    fresh
    put sim/verilator/tb_top.sv 'module tb_top; otpu_top dut(); endmodule'
    put sim/verilator/tb_other.sv 'module tb_other; ((( endmodule'
    put rtl/top/otpu_top.sv 'module otpu_top; otpu_seq s(); otpu_ram r(); otpu_fifo f(); endmodule'
    put rtl/seq/otpu_seq.sv 'module otpu_seq; endmodule'
    put rtl/boards/x/otpu_fifo.sv 'module otpu_fifo; endmodule'
    marked rtl/tech/generic/ram.sv otpu_ram
    local file
    for file in rtl/exp/otpu_seq.sv build/otpu_seq.sv rtl/boards/otpu_seq.sv; do
        put $file 'module otpu_seq; ((( endmodule'
    done
    put rtl/exp/types.sv '((('
    put rtl/tech/asic/ram.sv 'module otpu_ram; ((( endmodule'
    jq '{isa, top, driver, checkout, probes: []}' "$ROOT/rtl_bind/opentpu/binding.json" >../otpu.json
    takes rtl/tech/generic/ram.sv --dut ../otpu.json --rtl .
}
check "an openTPU checkout gives its RTL and testbench, and no experiment" checkout

named_causes() {
    fresh
    put other.sv 'module other; endmodule'
    refused 'the sources have no module top' --rtl other.sv
    put top.sv 'module top; endmodule'
    refused 'the sources have no module top' --rtl other.sv
    put error.sv 'module top; if (1) $error("depth is odd"); endmodule'
    refused 'refuses to be built: .*error.sv:1:.*depth is odd' --rtl error.sv
    put waits.sv 'module top; logic slow; always #5 slow = !slow; endmodule'
    refused 'waits.sv:1:[0-9]+: the design waits on a delay' --rtl waits.sv
    put x.f 'top.sv -frobnicate'
    expect_exit 2 "$LOCKSTEP" run --seed 1 --dut ../bare.json --rtl x.f
    expect_text "neither Verilator's nor .*: -frobnicate"
}
check "a missing top, an elaboration error, a delay and an unknown option are named" named_causes
