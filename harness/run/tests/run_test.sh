#!/usr/bin/env bash
# `run` and `check` as a user meets them: verdicts, exit codes, logs and limits.
source scripts/test_lib.sh
cd "$SCRATCH" || exit

# case_of NAME LINE...: an openTPU case with this program.
case_of() {
    mkdir -p "$1"
    printf '%s\n' "${@:2}" >"$1/prog_0.s"
}

a_pass_says_what_was_compared() {
    expect_exit 0 "$LOCKSTEP" run --seed 3 --json
    expect_json '.schema == 1 and .verdict == "pass" and .retired >= 200 and .cycles > 0
                 and .audited > 0 and ([.compared[] > 0] | all)
                 and .trace == null and .fault == null and .divergence == null'
}

a_log_checks_as_the_run_did() {
    "$LOCKSTEP" gen --isa "$1" --seed 5 -o "$1"
    expect_exit 0 "$LOCKSTEP" run "$1" --events-out "$2" --json
    local live
    live=$(jq -c '[.retired, .cycles, .compared]' out)
    expect_exit 0 "$LOCKSTEP" check "$1" --events "$2" --json
    expect_json "[.retired, .cycles, .compared] == $live"
}

auditing_after_each_instruction_changes_no_timing() {
    expect_exit 0 "$LOCKSTEP" run --seed 4 --audit-every 0 --json
    local cycles audited
    cycles=$(jq .cycles out)
    audited=$(jq .audited out)
    expect_exit 0 "$LOCKSTEP" run --seed 4 --audit-every 1 --json
    expect_json ".cycles == $cycles and $audited > 0 and .audited > 10 * $audited"
}

the_cycle_limit_is_incomplete() {
    expect_exit 2 "$LOCKSTEP" run --seed 1 --max-cycles 50 --json
    expect_json '.verdict == "incomplete" and (.message | test("--max-cycles"))'
}

an_illegal_program_is_refused() {
    case_of early "LD dst=0 src=2 words=1" HALT
    expect_exit 2 "$LOCKSTEP" run early --json
    expect_json '.verdict == "illegal" and .fault.index == 0 and (.fault.rule | length > 0)'
    # This one faults long after the part that is tried on the model first.
    case_of late "LOOP body=1 count=5000" NOP "LD dst=0 src=2 words=1" HALT
    expect_exit 2 "$LOCKSTEP" run late --json
    expect_json '.verdict == "illegal" and .fault.index == 5001 and .fault.pc == 2'
}

absent_hardware_is_unsupported() {
    "$LOCKSTEP" gen --isa otpu --seed 1 --length 1000 -o full
    expect_exit 2 "$LOCKSTEP" run full --set DSTEP=off --json
    expect_json '.verdict == "unsupported" and (.fault.rule | test("DSTEP"))'
}

reading_host_data_with_no_wait_is_illegal() {
    case_of racy "LOOP body=1 count=100" NOP "LD dst=0 src=64 words=1" HALT
    echo "1 10 5" >racy/poke_0.txt
    expect_exit 2 "$LOCKSTEP" run racy --json
    expect_json '.verdict == "illegal" and (.fault.rule | test("WAITW"))'
}

bad_usage_is_an_error() {
    expect_exit 2 "$LOCKSTEP" run nowhere --json
    expect_json '.verdict == "error" and (.message | test("nowhere"))'
    expect_exit 2 "$LOCKSTEP" run --json
    expect_json '.verdict == "error"'
    expect_exit 2 "$LOCKSTEP" run --seed 1 --no-such-flag --json
    expect_json '.verdict == "error"'
    expect_exit 2 "$LOCKSTEP" run --seed -1
    expect_exit 2 "$LOCKSTEP" run --seed 1 --set D=33
    expect_exit 2 "$LOCKSTEP" run --seed 1 --dut npu
    expect_exit 2 "$LOCKSTEP" run --seed 1 --isa otpu --dut demo-npu
    expect_exit 2 "$LOCKSTEP" run --seed 1 --dut demo-npu --events-out /dev/full
    expect_exit 2 "$LOCKSTEP" check otpu
}

# The copy dies at its third SWAP, by $fatal if the word's top bit is clear and else by a signal.
a_dying_design_leaves_a_trace() {
    mkdir -p dying
    sed '/^endmodule/d' "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" >npu.sv
    cat >>npu.sv <<'END'
  import "DPI-C" function int raise(int number);
  int swaps = 0;
  always @(posedge clk) if (rst_n && taken && cmd == Swap) begin
    swaps <= swaps + 1;
    if (swaps == 2 && npu_instruction[31]) swaps <= raise(11);
    if (swaps == 2) $fatal(1, "out of luck");
  end
endmodule
END
    echo '{"isa": "npu"}' >dying/case.json
    for last in 0000026b 8000026b; do
        printf '%s\n' 0000026b 0000026b $last 0000026b >dying/prog_0.hex
        expect_exit 1 "$LOCKSTEP" run dying --dut demo-npu --rtl npu.sv --trace died.trace --json
        expect_json '.divergence.kind == "protocol" and .trace == "died.trace"
                     and (.divergence.index | . == 1 or . == 2)'
        expect_exit 1 "$LOCKSTEP" replay died.trace --offline --json
        expect_json '.divergence.kind == "protocol"'
    done
}

every_command_has_an_example() {
    local commands
    commands=$("$LOCKSTEP" --help | awk '/^  [a-z]+  / {print $1}')
    [ "$(wc -w <<<"$commands")" -ge 11 ]
    for command in $commands; do
        expect_exit 0 "$LOCKSTEP" "$command" --help
        expect_text "^Example"
    done
}

check "a pass says what was compared" a_pass_says_what_was_compared
check "an openTPU log checks as the run did" a_log_checks_as_the_run_did otpu events.txt.gz
check "an NPU log checks as the run did" a_log_checks_as_the_run_did npu events.txt
check "--audit-every 1 changes no timing" auditing_after_each_instruction_changes_no_timing
check "the cycle limit is incomplete" the_cycle_limit_is_incomplete
check "an illegal program is refused" an_illegal_program_is_refused
check "absent hardware is unsupported" absent_hardware_is_unsupported
check "reading host data with no WAITW is illegal" reading_host_data_with_no_wait_is_illegal
check "bad usage is an error" bad_usage_is_an_error
check "a dying design leaves a trace" a_dying_design_leaves_a_trace
check "every command's --help has an example" every_command_has_an_example
