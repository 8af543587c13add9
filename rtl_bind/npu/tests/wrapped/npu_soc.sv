// A wrapper with all that can stand between a testbench and an NPU: other port names, an active-high
// reset with a synchronizer, a FIFO, a clock gate, an output register and inputs to tie off.
// Its NPU is the bundled one under the names of soc.json. +bug=NAME switches a fault on.
// verilator lint_off SYNCASYNCNET
module npu_soc (
    input  logic        clock,
    input  logic        reset,
    input  logic        enable,
    input  logic [ 3:0] scan,
    input  logic        cmd_valid,
    output logic        cmd_ready,
    input  logic [31:0] cmd,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [ 3:0] out_lane,
    output logic [31:0] out_data
);
  string bug;
  initial begin
    if ($value$plusargs("bug=%s", bug) == 0) bug = "";
    if (bug == "bad-setting") $fatal(1, "this setting is not supported");
  end

  logic [1:0] released;
  always_ff @(posedge clock or posedge reset)
    if (reset) released <= '0;
    else released <= {released[0], 1'b1};

  logic [31:0] queue[4];
  logic [2:0] head, tail, level;
  logic [7:0] idle_cycles;
  logic core_valid, core_ready, lane_valid, lane_ready, is_awake, is_clocked, is_stuck;
  logic [3:0] lane;
  logic [31:0] lane_data;
  wire is_nop = cmd[9:0] == 10'h3EB;
  wire is_taken = core_valid && core_ready;

  assign level = tail - head;
  assign cmd_ready = enable && scan == '0 && level != 4 && !is_stuck && bug != "dead";
  assign core_valid = level != 0 && released[1] && is_awake;

  always_ff @(posedge clock or posedge reset)
    if (reset) begin
      {head, tail, idle_cycles, is_stuck} <= '0;
    end else begin
      if (cmd_valid && cmd_ready) begin
        queue[tail[1:0]] <= cmd;
        if (!(bug == "loses-when-full" && level == 3) && !(bug == "loses-nop" && is_nop))
          tail <= tail + 1;
        if (bug == "reorders" && level == 3)
          {queue[tail[1:0]], queue[tail[1:0]-2'd1]} <= {queue[tail[1:0]-2'd1], cmd};
        if (bug == "dies-after-nop" && is_nop) is_stuck <= 1'b1;
      end
      if (is_taken && !(bug == "repeats" && queue[head[1:0]][9:0] == 10'h3EB && idle_cycles == 0))
        head <= head + 1;
      if (level != 0 || !core_ready) idle_cycles <= 0;
      else if (idle_cycles != '1) idle_cycles <= idle_cycles + 1;
    end

  assign is_awake = idle_cycles < 8;
  always_latch if (!clock) is_clocked = is_awake;

  mac_array core (
      .ck(clock && is_clocked),
      .rst_n(released[1]),
      .in_valid(core_valid),
      .npu_ready(core_ready),
      .npu_instruction(queue[head[1:0]]),
      .result_valid(lane_valid),
      .result_ready(lane_ready),
      .result_index(lane),
      .result_data(lane_data)
  );

  assign lane_ready = !out_valid || out_ready;
  always_ff @(posedge clock or posedge reset)
    if (reset) begin
      out_valid <= 1'b0;
    end else if (lane_ready || (bug == "overwrites-result" && lane_valid)) begin
      out_valid <= (lane_valid && !(bug == "loses-last-lane" && lane == 15)) ||
          (bug == "late-result" && idle_cycles == 6);
      {out_lane, out_data} <= {lane, lane_data ^ 32'(bug == "flips-result" && lane == 3)};
    end

  // None of these is guarded against power-up values or a reset.
  always_comb if (level > 4) $error("the queue has overflowed");
  logic is_odd;
  always_ff @(posedge clock) begin
    is_odd <= 1'b0;
    if (is_odd) $error("a flip-flop with a synchronous clear is set");
  end
  holds :
  assert property (@(posedge clock) out_valid && !out_ready |=> out_valid);
  no_lane_nine :
  assert property (@(posedge clock) !(bug == "assertion" && out_valid && out_lane == 9))
  else $error("lane nine was reached");
endmodule
// verilator lint_on SYNCASYNCNET
