#!/usr/bin/env bash
# `lockstep grade` on a user's RTL, with code that a parameter, a define or no program ever uses.
# shellcheck disable=SC2016 # Backticks and dollars here belong to Verilog and jq.
. scripts/test_lib.sh
cd "$SCRATCH" || exit

mkdir rtl nops
cat >extras <<'END'
  function automatic int halve(int n);
    return n / 2 + 1;
  endfunction
  localparam int Width = halve(14);
  logic [Width-1:0] statistics, never_run, never_built;
  always_ff @(posedge clk) statistics <= statistics + 8'd1;
  always_ff @(posedge clk)
    if (npu_instruction == 32'h12345678 && result_data == 32'h9abcdef0) begin
      never_run <= never_run - 8'd3;
    end
  if (Width > 100) begin : g_absent
    assign never_built = statistics ^ 8'd7;
  end
`ifdef NOT_DEFINED
  assign never_built = statistics & 8'd5;
`endif
endmodule
END
sed '/^endmodule/d' "$ROOT/rtl_bind/demo_npu/rtl/npu.sv" | cat - extras >rtl/npu.sv
printf '%s\n' COMPUTE NOP >nops/prog_0.s
echo '{"isa": "npu"}' >nops/case.json

grade() { expect_exit "$1" "$LOCKSTEP" grade --dut npu --rtl rtl --strict --mutants 999 --json "${@:2}"; }
ALL='(.survivors + .unreached + .caught)'

sorts_the_mutants() {
    grade 0 --seeds 1..8 -o score
    cp out first.json
    expect_json '.mutants | .caught > 40 and .survived > 0 and .unreached > 0'
    expect_json '[.survivors[] | select(.source | test("statistics <="))] | length > 0 and all(.line > 130)'
    expect_json '.unreached | any(.source | test("never_run <="))'
    expect_json "$ALL"' | all(.source | test("never_built|n / 2") | not)'
    grep -q 'statistics &.\{2,4\};= statistics' score/report.html
}

resumes() {
    grade 0 --seeds 1..8 -o score
    diff out first.json
    grade 2 --seeds 2..8 -o score
    expect_text 'score/grade.json: is the score of another'
}

weak_cases_score_less() {
    grade 0 --cases nops -o weak
    expect_json --slurpfile first first.json '.mutants.caught < $first[0].mutants.caught * 2 / 3'
}

reasons_waive() {
    jq '{(.survivors[0].name): "Only statistics.", (.caught[0].name): "Wrong.", "gone": "Old."}' \
        first.json >reasons.json
    grade 0 --seeds 1..8 -o score --equivalent reasons.json
    expect_json --slurpfile first first.json '.mutants.survived == $first[0].mutants.survived - 1 and
        .mutants.equivalent == 1 and (.disproved | length) == 1 and .stale_reasons == ["gone"]'
    echo '{"gone": " "}' >reasons.json
    grade 2 --seeds 1..8 -o score --equivalent reasons.json
    expect_text "reasons.json: 'gone' needs a text"
}

a_wrong_design_has_no_score() {
    sed -i 's/\[31:18\]/[30:17]/' rtl/npu.sv
    grade 1 --seeds 1..3 --mutants 3 -o wrong
    expect_json '.verdict == "diverged" and (has("mutants") | not)'
}

check "mutants are caught, survive, are unreached or are left out" sorts_the_mutants
check "the same command resumes, and another is refused" resumes
check "the user's own cases get a score of their own" weak_cases_score_less
check "a reason waives a survivor, but no caught mutant" reasons_waive
check "a design that fails by itself is not graded" a_wrong_design_has_no_score
