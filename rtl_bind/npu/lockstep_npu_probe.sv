// Follows an NPU through its ports: instructions taken, result lanes and the handshake rules.
// An instruction is done when npu_ready is high again, however many cycles that takes.
// What it did to the state comes from one of the two modules named lockstep_npu_state.
//
// The binding's top module is the NPU or a wrapper around it. Its ports are the outer ones, where
// the testbench offers instructions and takes results. A wrapper may gate the NPU's clock and
// synchronize its reset.

// DPI results are needed at once, and the two clocked blocks work in either order.
// verilator lint_off BLKSEQ
// verilator lint_off MULTIDRIVEN
// verilator lint_off SYNCASYNCNET
// verilator coverage_off
// verilator tracing_off
module lockstep_npu_probe
  import lockstep_pkg::*;
#(
    parameter bit SeesPrecision = 1'b0,
    // verilator lint_off UNUSEDPARAM
    parameter int unsigned Rows = 16,
    parameter int unsigned Columns = 16,
    // verilator lint_on UNUSEDPARAM
    parameter int unsigned IndexBits = 4
) (
    input logic clk,
    input logic rst_n,
    input logic npu_valid,
    input logic npu_ready,
    input logic [31:0] npu_instruction,
    input logic result_valid,
    input logic [IndexBits-1:0] result_index,
    input logic [31:0] result_data,
    input logic result_ready,
    input logic precision
);
  import lockstep_npu_pkg::*;

  // How long a wrapper may keep a result to itself. It is within the watch that follows a halt.
  localparam int unsigned WrapperLatency = QuietCycles - 16;

  lockstep_npu_state #(
`ifdef LOCKSTEP_NPU_SEES_STATE
      .Rows(Rows),
      .Columns(Columns),
`endif
      .SeesPrecision(SeesPrecision)
  ) u_state (
      .precision
  );

  typedef bit [IndexBits+31:0] lane_t;

  wire outer_clk = `LOCKSTEP_TOP.`LOCKSTEP_PORT_CLOCK;
`ifdef LOCKSTEP_PORT_RESET
  wire outer_rst_n = !`LOCKSTEP_TOP.`LOCKSTEP_PORT_RESET;
`else
  wire outer_rst_n = `LOCKSTEP_TOP.`LOCKSTEP_PORT_RESET_N;
`endif
  wire outer_valid = `LOCKSTEP_TOP.`LOCKSTEP_PORT_VALID;
  wire outer_ready = `LOCKSTEP_TOP.`LOCKSTEP_PORT_READY;
  wire [31:0] outer_word = `LOCKSTEP_TOP.`LOCKSTEP_PORT_INSTRUCTION;
  wire outer_result_valid = `LOCKSTEP_TOP.`LOCKSTEP_PORT_RESULT_VALID;
  wire outer_result_ready = `LOCKSTEP_TOP.`LOCKSTEP_PORT_RESULT_READY;
  wire [IndexBits+31:0] outer_lane = {
    IndexBits'(`LOCKSTEP_TOP.`LOCKSTEP_PORT_RESULT_INDEX), `LOCKSTEP_TOP.`LOCKSTEP_PORT_RESULT_DATA
  };

  typedef enum {
    InReset,
    Waking,  // Out of reset but not yet ready: a design may take cycles to clear its arrays.
    Idle,
    Busy,
    Broken
  } phase_e;

  chandle probe;
  phase_e phase;
  bit is_passive;
  bit was_reset = 1'b0;  // Until then a testbench's design holds power-up values.
  u64_t cycle, wake = 0, index = 0;
  u64_t outer_cycle = AtEnd;  // The last in which the outer ports were followed.
  u32_t pc = 0;
  bit [31:0] word = '0;
  bit is_target_reported = 1'b0, is_audit_due = 1'b0;
  bit is_excused = 1'b0;  // Since the last poll, a lane moved or the testbench was what waited.

  bit is_refused = 1'b0, is_offer_reported = 1'b0;
  bit [31:0] refused_word = '0;

  data_t lanes = '0;
  u32_t lanes_due = 0, lanes_taken = 0, lanes_reported = 0;
  bit is_held = 1'b0;  // A lane was offered and not taken.
  bit [31:0] held_data = '0;

  // Lanes that only one side of a wrapper has handed over so far.
  lane_t inner_lanes[$], outer_lanes[$];
  u32_t cycles_unmatched = 0;
  bit is_outer_held = 1'b0;
  lane_t outer_held_lane = '0;

  // For a testbench to read, when a passive run goes on after a divergence.
  u32_t divergences  /*verilator public_flat_rd*/ = 0;

  initial begin
    phase = InReset;
    cycle = 0;
    probe = lockstep_attach("npu", $sformatf("%m"), 0);
    is_passive = (lockstep_mode(probe) & ModePassive) != 0;
    lockstep_observe(probe, u_state.spaces() | 1 << NpuResult);
  end

  // Lanes are reported together, since a call costs more than a cycle of this design.
  function automatic void flush_lanes();
    if (lanes_taken != lanes_reported)
      lockstep_write(probe, cycle, Unit, NpuResult, 64'(lanes_reported),
                     lanes_taken - lanes_reported, lanes);
    lanes_reported = lanes_taken;
  endfunction

  function automatic void forget_lanes();
    flush_lanes();
    {lanes_due, lanes_taken, lanes_reported, is_held} = '0;
  endfunction

  // A COMPUTE's is reported with its first lane, so that a reset in OUTPUT_ST hides nothing.
  function automatic void report_target();
    if (!is_target_reported) u_state.report_target(probe, cycle, word);
    is_target_reported = 1'b1;
  endfunction

  function automatic void break_rule(string rule);
    forget_lanes();
    lockstep_error(probe, cycle, rule);
    phase = Broken;
    wake  = cycle;
  endfunction

  // The model says which instructions have results, so the probe needs no encoding.
  function automatic u32_t count_lanes();
    u32_t total = 0, length = 1, space = 0;
    // verilator lint_off UNUSEDSIGNAL
    u64_t address;
    // verilator lint_on UNUSEDSIGNAL
    for (u32_t k = 0; length != 0; k++) begin
      length = lockstep_target(probe, index, k, space, address);
      if (space == NpuResult) total += length;
    end
    return total;
  endfunction

  function automatic void match_lanes();
    if (inner_lanes.size() != 0 && outer_lanes.size() != 0) begin
      lane_t inner = inner_lanes.pop_front(), outer = outer_lanes.pop_front();
      if (inner != outer)
        break_rule("wrapper-wrong-result: the wrapper's result is not the NPU's next one");
    end
  endfunction

  function automatic void take_lane();
    lanes[32*(lanes_taken-lanes_reported)+:32] = result_data;
    lanes_taken++;
    if (lanes_taken - lanes_reported == DataWords) flush_lanes();
    is_excused = 1'b1;
    if (IsWrapped) begin
      inner_lanes.push_back({result_index, result_data});
      match_lanes();
    end
  endfunction

  function automatic void watch_lane();
    bit is_next = 32'(result_index) == lanes_taken;
    if (phase == Busy && lanes_due == 0) lanes_due = count_lanes();
    if (npu_ready) break_rule("ready-with-result: npu_ready and result_valid are both high");
    else if (lanes_due == 0)
      break_rule("unasked-result: result_valid is high with no COMPUTE in flight");
    else if (is_held && (!is_next || result_data != held_data))
      break_rule("result-changed: the result changed while result_ready was low");
    else if (lanes_taken == lanes_due)
      break_rule("extra-lane: result_valid stayed high after the last lane");
    else if (!is_next) break_rule("lane-order: the result lanes are out of order");
    else begin
      report_target();
      is_held   = !result_ready;
      held_data = result_data;
      if (result_ready) take_lane();
    end
  endfunction

  function automatic void watch_results();
    if (result_valid) watch_lane();
    else if (is_held) break_rule("result-withdrawn: result_valid fell while result_ready was low");
    else if (!npu_ready && lanes_taken != 0 && lanes_taken != lanes_due)
      break_rule("gap-in-results: result_valid fell between lanes");
  endfunction

  function automatic void watch_outer_results();
    bit is_moving = outer_result_valid && outer_result_ready;
    bit is_unmatched = outer_lanes.size() != 0 || (inner_lanes.size() != 0 && !outer_result_valid);
    // A fault of the NPU's own shows on both sides at once, and is named on the inner one.
    bit is_passed_on = outer_result_valid == result_valid &&
        outer_lane == {result_index, result_data} && outer_result_ready == result_ready &&
        outer_held_lane == {IndexBits'(lanes_taken), held_data};
    cycles_unmatched = is_unmatched ? cycles_unmatched + 1 : 0;
    if (is_outer_held && !is_passed_on && (!outer_result_valid || outer_lane != outer_held_lane))
      break_rule("wrapper-result-changed: the wrapper's result changed while it was not taken");
    else if (cycles_unmatched > WrapperLatency && outer_lanes.size() != 0)
      break_rule("wrapper-extra-result: the wrapper gave a result that the NPU did not");
    else if (cycles_unmatched > WrapperLatency)
      break_rule("wrapper-lost-result: a result of the NPU never left the wrapper");
    else if (is_moving) begin
      outer_lanes.push_back(outer_lane);
      match_lanes();
    end
    is_outer_held   = outer_result_valid && !outer_result_ready;
    outer_held_lane = outer_lane;
  endfunction

  function automatic void retire();
    report_target();
    u_state.report_changes(probe, cycle);
    forget_lanes();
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
    is_offer_reported = 1'b0;
    phase = Busy;
    is_target_reported = 1'b0;
    is_excused = 1'b0;
  endfunction

  function automatic void report_offer();
    if (is_refused && !is_offer_reported) lockstep_offer(probe, cycle, 256'(refused_word));
    is_offer_reported = is_refused;
  endfunction

  // Most offers wait for a cycle or two, so only one that meets a poll is reported.
  function automatic void poll();
    u32_t request;
    if (is_excused) lockstep_stall(probe, cycle);
    is_excused = 1'b0;
    if (phase == Waking || (phase == Idle && !(npu_valid && npu_ready))) report_offer();
    request = lockstep_poll(probe, cycle, wake);
    if ((request & PollAudit) != 0) is_audit_due = 1'b1;
    if (is_audit_due && phase == Idle) begin
      u_state.pass_state(probe, cycle, 1'b0);
      is_audit_due = 1'b0;
    end
    if ((request & PollDiverged) != 0) divergences++;
    if ((request & PollFail) != 0) $fatal(1, "lockstep: the run failed; see the report above");
  endfunction

  function automatic void record_ports();
    if (is_passive)
      lockstep_ports(probe, cycle, 32'({outer_result_ready, outer_ready, outer_valid, !outer_rst_n}),
                     256'(outer_word));
  endfunction

  function automatic void follow_outer_ports();
    outer_cycle = cycle;
    if (phase == InReset) begin
      lockstep_begin(probe, cycle);
      phase = Waking;
      pc = 0;
    end
    record_ports();
    if (outer_ready) begin
      if (IsWrapped && outer_valid) lockstep_send(probe, cycle, 256'(outer_word));
      if (is_offer_reported && !outer_valid) lockstep_withdraw(probe, cycle);
      {is_refused, is_offer_reported} = '0;
    end else if (outer_valid) begin
      is_refused   = 1'b1;
      refused_word = outer_word;
    end
    if (outer_result_valid && !outer_result_ready) is_excused = 1'b1;
    if (IsWrapped && was_reset && phase != Broken) watch_outer_results();
  endfunction

  function automatic void follow_npu();
    if (phase == Waking && npu_ready) begin
      // The specification leaves reset values open, so only a strict run checks them.
      u_state.pass_state(probe, cycle, (lockstep_mode(probe) & ModeStrict) == 0);
      phase = Idle;
    end
    if (phase != Broken && (phase != Waking || was_reset)) watch_results();
    if (phase == Busy && npu_ready) retire();
    if (cycle >= wake) poll();
    if (phase == Idle && npu_valid && npu_ready) issue();
  endfunction

  function automatic void enter_reset();
    was_reset = 1'b1;
    if (phase != InReset) begin
      // This is the last chance to see what the reset will clear.
      if (phase == Idle) u_state.pass_state(probe, cycle, 1'b0);
      forget_lanes();
      record_ports();
      lockstep_reset(probe, cycle);
      {is_refused, is_offer_reported, is_outer_held, cycles_unmatched} = '0;
      // Were these their only use, Verilator would construct both queues at every edge.
      if (IsWrapped) begin
        inner_lanes.delete();
        outer_lanes.delete();
      end
      phase = InReset;
    end
  endfunction

  always @(posedge outer_clk) cycle <= cycle + 1;

  always @(posedge clk or negedge rst_n) begin
    if (!outer_rst_n || (!rst_n && phase != Waking)) begin
      enter_reset();
    end else if (rst_n) begin
      if (outer_cycle != cycle) follow_outer_ports();
      follow_npu();
    end
  end

  if (IsWrapped) begin : g_wrapper
    always @(posedge outer_clk or negedge outer_rst_n) begin
      if (!outer_rst_n) begin
        enter_reset();
      end else if (outer_cycle != cycle) begin
        // The NPU's clock may be standing still.
        if (cycle > wake && phase != InReset) poll();
        follow_outer_ports();
      end
    end
  end

  final begin
    // A testbench may stop on the very edge that ended its last instruction.
    if (phase == Busy && rst_n && npu_ready) retire();
    if (phase == Idle || (phase == Busy && is_target_reported))
      u_state.pass_state(probe, AtEnd, 1'b0);
    flush_lanes();
    if (!outer_ready) report_offer();
    else if (is_offer_reported) lockstep_withdraw(probe, cycle);
    if (phase != InReset && outer_result_valid && !outer_result_ready)
      lockstep_backpressure(probe, cycle);
    lockstep_detach(probe, cycle == 0 ? 0 : cycle - 1);
  end
endmodule
// verilator lint_on SYNCASYNCNET
// verilator lint_on MULTIDRIVEN
// verilator lint_on BLKSEQ
