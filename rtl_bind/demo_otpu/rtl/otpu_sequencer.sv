// Issues instructions in program order, one every two cycles. It runs NOP, HALT, LI, ADDI and LOOP
// itself, and hands the rest to the scoreboard with their registers added in.
module otpu_sequencer
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
(
    input logic  clk_i,
    input logic  rst_ni,
    input word_t args_i[8],

    output word_t  pc_o,
    input  instr_t instr_i,
    input  word_t  length_i,

    output logic       dispatch_o,
    output instr_t     op_o,
    input  logic       full_i,
    input  logic       empty_i,
    input  reg_write_t rld_write_i,

    // Load op_o.w2 instructions from DRAM byte op_o.w1.
    output logic chain_o,
    input  logic chain_done_i,

    output logic halted_o,
    output logic fault_o
);
  localparam int unsigned LoopLevels = 4;

  typedef enum logic [2:0] {
    Begin,
    Fetch,
    Issue,
    Drain,
    Chain,
    Halted,
    Faulted
  } state_e;

  typedef struct packed {word_t first, last, left;} loop_t;

  state_e state_q;
  instr_t instr_q;
  word_t regs_q[16];
  reg_write_t write_q;
  logic [15:0] awaited_q;  // Registers that an RLD has yet to write.
  loop_t loops_q[LoopLevels];
  logic [2:0] depth_q;

  head_t head;
  logic beginning, issue;
  assign head = instr_q.head;
  assign beginning = state_q == Begin;
  assign issue = state_q == Issue && !full_i && !awaited_q[head.ra] && !awaited_q[head.rb] &&
      !awaited_q[head.rc] && !awaited_q[head.rd];
  assign halted_o = state_q == Halted;
  assign fault_o = state_q == Faulted;

  function automatic instr_t with_registers();
    instr_t op = instr_q;
    word_t a = regs_q[head.ra], b = regs_q[head.rb], c = regs_q[head.rc], d = regs_q[head.rd];
    if (head.opcode == OpHalt) begin
      op.w1 = a;
      op.w2 = b;
    end else if (head.opcode == OpStream) begin
      op.w2 += a;
      op.w3 += a;
      op.w4 += b;
      op.w5 += c;
      op.w6 += d;
    end else begin
      op.w1 += a;
      if (head.opcode != OpQact) op.w2 += b;
      if (head.opcode inside {OpWaitw, OpDstep, OpMm, OpQst, OpVop}) op.w3 += c;
      if (head.opcode == OpVop) op.w7 += d;
    end
    return op;
  endfunction

  task automatic enter_loop();
    word_t count = regs_q[head.ra] + instr_q.w2;
    if (instr_q.w1 == 0 || (count != 0 && depth_q == 3'(LoopLevels))) begin
      state_q <= Faulted;
    end else if (count == 0) begin
      pc_o <= pc_o + instr_q.w1 + 1;
    end else begin
      loops_q[depth_q[1:0]] <= '{first: pc_o + 1, last: pc_o + instr_q.w1, left: count};
      depth_q <= depth_q + 1;
      pc_o <= pc_o + 1;
    end
  endtask

  task automatic step_pc();
    logic [1:0] top = depth_q[1:0] - 1;
    loop_t loop = loops_q[top];
    pc_o <= pc_o + 1;
    if (depth_q != 0 && pc_o == loop.last) begin
      loops_q[top].left <= loop.left - 1;
      if (loop.left == 1) depth_q <= depth_q - 1;
      else pc_o <= loop.first;
    end
  endtask

  task automatic execute();
    state_q <= Fetch;
    op_o <= with_registers();
    if (head.opcode == OpLoop) enter_loop();
    else step_pc();
    unique case (head.opcode)
      OpNop, OpLoop: ;
      OpHalt: state_q <= Drain;
      OpLi: write_q <= '{head.rd != 0, head.rd, instr_q.w1};
      OpAddi: write_q <= '{head.rd != 0, head.rd, regs_q[head.ra] + instr_q.w1};
      OpRld: begin
        dispatch_o <= 1'b1;
        awaited_q[head.rd] <= head.rd != 0;
      end
      OpBar, OpWaitw, OpLd, OpSt, OpDstep, OpStream, OpMm, OpQact, OpQst, OpVop, OpGather:
      dispatch_o <= 1'b1;
      default: state_q <= Faulted;
    endcase
  endtask

  task automatic begin_program();
    state_q <= Fetch;
    pc_o <= '0;
    depth_q <= '0;
    awaited_q <= '0;
    for (int r = 0; r < 8; r++) begin
      regs_q[r]   <= '0;
      regs_q[8+r] <= args_i[r];
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    dispatch_o <= 1'b0;
    chain_o <= 1'b0;
    write_q.valid <= 1'b0;
    if (!rst_ni) begin
      state_q <= Begin;
      pc_o <= '0;
    end else begin
      if (write_q.valid) regs_q[write_q.number] <= write_q.value;
      if (rld_write_i.valid) begin
        regs_q[rld_write_i.number] <= rld_write_i.value;
        awaited_q[rld_write_i.number] <= 1'b0;
      end
      if (beginning) begin_program();
      case (state_q)
        Fetch: begin
          instr_q <= instr_i;
          state_q <= pc_o < length_i ? Issue : Faulted;
        end
        Issue: if (issue) execute();
        Drain:
        if (empty_i) begin
          chain_o <= instr_q.flags[0];
          state_q <= instr_q.flags[0] ? Chain : Halted;
        end
        Chain: if (chain_done_i) state_q <= Begin;
        default: ;
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
