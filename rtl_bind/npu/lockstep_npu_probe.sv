// Follows an NPU through its ports: instructions taken, result lanes and the handshake rules.
// An instruction is done when npu_ready is high again, however many cycles that takes.
// What it did to the state comes from one of the two modules named lockstep_npu_state.

// Nothing reads these variables from another block, and DPI results are needed at once.
// verilator lint_off BLKSEQ
// verilator lint_off SYNCASYNCNET
// verilator coverage_off
// verilator tracing_off
module lockstep_npu_probe
  import lockstep_pkg::*;
#(
    parameter bit SeesPrecision = 1'b0
) (
    input logic clk,
    input logic rst_n,
    input logic npu_valid,
    input logic npu_ready,
    input logic [31:0] npu_instruction,
    input logic result_valid,
    input logic [3:0] result_index,
    input logic [31:0] result_data,
    input logic result_ready,
    input logic precision
);
  import lockstep_npu_pkg::*;

  lockstep_npu_state #(.SeesPrecision(SeesPrecision)) u_state (.precision);

  typedef enum {
    InReset,
    Waking,  // Out of reset but not yet ready: a design may take cycles to clear its arrays.
    Idle,
    Busy,
    Broken
  } phase_e;

  chandle probe;
  phase_e phase;
  u64_t cycle, wake = 0, index = 0;
  u32_t pc = 0;
  bit [31:0] word = '0;
  bit is_target_reported = 1'b0;

  data_t lanes = '0;
  u32_t lane_count = 0;
  bit is_held = 1'b0;  // A lane was offered and not taken.
  bit [31:0] held_data = '0;
  bit is_excused = 1'b0;  // Since the last poll, a lane moved or the testbench was what waited.

  initial begin
    phase = InReset;
    cycle = 0;
    probe = lockstep_attach("npu", $sformatf("%m"), 0);
    lockstep_observe(probe, u_state.spaces() | 1 << NpuResult);
  end

  // Lanes are reported together, since a call costs more than a cycle of this design.
  function automatic void flush_lanes();
    if (lane_count != 0) lockstep_write(probe, cycle, Unit, NpuResult, 0, lane_count, lanes);
    lane_count = 0;
    is_held = 1'b0;
  endfunction

  // A COMPUTE's is reported with its first lane, so that a reset in OUTPUT_ST hides nothing.
  function automatic void report_target();
    if (!is_target_reported) u_state.report_target(probe, cycle, word);
    is_target_reported = 1'b1;
  endfunction

  function automatic void break_rule(string rule);
    flush_lanes();
    lockstep_error(probe, cycle, rule);
    phase = Broken;
    wake  = cycle;
  endfunction

  function automatic void watch_lane();
    if (npu_ready) break_rule("npu_ready and result_valid are both high");
    else if (phase != Busy || !has_results(word))
      break_rule("result_valid is high with no COMPUTE in flight");
    else if (is_held && (result_index != 4'(lane_count) || result_data != held_data))
      break_rule("the result changed while result_ready was low");
    else if (lane_count == Size) break_rule("result_valid stayed high after lane 15");
    else if (result_index != 4'(lane_count)) break_rule("the result lanes are out of order");
    else begin
      report_target();
      is_excused = 1'b1;
      is_held = !result_ready;
      held_data = result_data;
      lanes[32*lane_count[3:0]+:32] = result_data;
      if (result_ready) lane_count++;
    end
  endfunction

  function automatic void watch_results();
    if (result_valid) watch_lane();
    else if (is_held) break_rule("result_valid fell while result_ready was low");
    else if (!npu_ready && lane_count[3:0] != 0) break_rule("result_valid fell between lanes");
  endfunction

  function automatic void retire();
    report_target();
    u_state.report_changes(probe, cycle);
    flush_lanes();
    lockstep_done(probe, cycle, index);
    phase = Idle;
    wake = cycle;
    is_excused = 1'b0;
  endfunction

  function automatic void issue();
    word  = npu_instruction;
    index = lockstep_issue(probe, cycle, pc, 256'(word));
    lockstep_start(probe, cycle, index, Unit);
    pc++;
    phase = Busy;
    is_target_reported = 1'b0;
    is_excused = 1'b0;
  endfunction

  function automatic void poll();
    u32_t request;
    if (is_excused) lockstep_stall(probe, cycle);
    is_excused = 1'b0;
    request = lockstep_poll(probe, cycle, wake);
    if ((request & PollAudit) != 0 && phase == Idle) u_state.pass_state(probe, cycle, 1'b0);
    if ((request & PollFail) != 0) $fatal(1, "lockstep: the run failed; see the report above");
  endfunction

  function automatic void follow_cycle();
    if (phase == InReset) begin
      lockstep_begin(probe, cycle);
      phase = Waking;
      pc = 0;
    end
    if (phase == Waking && npu_ready) begin
      // The specification leaves reset values open, so only a strict run checks them.
      u_state.pass_state(probe, cycle, (lockstep_mode(probe) & ModeStrict) == 0);
      phase = Idle;
    end
    if (phase == Idle || phase == Busy) watch_results();
    if (phase == Idle && npu_ready && !npu_valid) is_excused = 1'b1;
    if (phase == Busy && npu_ready) retire();
    if (cycle >= wake) poll();
    if (phase == Idle && npu_valid && npu_ready) issue();
  endfunction

  always @(posedge clk) cycle <= cycle + 1;

  always @(posedge clk or negedge rst_n) begin
    if (rst_n) begin
      follow_cycle();
    end else if (phase != InReset) begin
      flush_lanes();
      lockstep_reset(probe, cycle);
      phase = InReset;
    end
  end

  final begin
    // A testbench may stop on the very edge that ended its last instruction.
    if (phase == Busy && rst_n && npu_ready) retire();
    if (phase == Idle) u_state.pass_state(probe, AtEnd, 1'b0);
    flush_lanes();
    lockstep_detach(probe, cycle == 0 ? 0 : cycle - 1);
  end
endmodule
// verilator lint_on SYNCASYNCNET
// verilator lint_on BLKSEQ
