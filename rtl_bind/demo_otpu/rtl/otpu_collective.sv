// BAR, GATHER and RLD. Once every slice has arrived at a GATHER, all walk its tile in step: each
// offers a beat of its own source, and takes the offer of the slice whose turn it is.
module otpu_collective
  import otpu_pkg::*;
  import otpu_isa_pkg::*;
  import otpu_fp_pkg::fp_to_int;
#(
    parameter int unsigned S = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic   start_i,
    input  instr_t op_i,
    output logic   done_o,
    output logic   fault_o,

    output word_t       tmem_addr_o,
    input  word_t       tmem_i,
    output tmem_write_t tmem_write_o,
    output reg_write_t  reg_write_o,

    output logic  arrived_o,
    input  logic  all_arrived_i,
    input  beat_t offers_i     [S]
);
  typedef enum logic [1:0] {
    Idle,
    Arrived,
    Exchange
  } state_e;

  // verilator lint_off UNUSEDSIGNAL
  gather_t gather;
  rld_t rld;
  // verilator lint_on UNUSEDSIGNAL
  assign gather = op_i;
  assign rld = op_i;

  state_e state_q;
  word_t turn_q, row_q, col_q;

  assign arrived_o   = state_q == Arrived;
  assign tmem_addr_o = state_q == Exchange ? gather.src + row_q * gather.srs + col_q : rld.src;

  task automatic finish();
    state_q <= Idle;
    done_o  <= 1'b1;
  endtask

  task automatic load_register();
    word_t value = rld.raw ? tmem_i : fp_to_int(tmem_i);
    if (rld.mul) value *= rld.factor;
    if (rld.bound && (value < rld.least || value > rld.most)) begin
      fault_o <= 1'b1;
    end else begin
      reg_write_o <= '{rld.head.rd != 0, rld.head.rd, value};
      finish();
    end
  endtask

  task automatic exchange();
    word_t left = 32'(gather.cols) - col_q;
    word_t dst = gather.dst + turn_q * gather.slice_stride + row_q * gather.drs + col_q;
    tmem_write_o <= tmem_write(dst, left, offers_i[turn_q]);
    col_q <= col_q + BeatWords;
    if (left <= BeatWords) begin
      col_q <= '0;
      row_q <= row_q + 1;
      if (row_q + 1 == 32'(gather.rows)) begin
        row_q  <= '0;
        turn_q <= turn_q + 1;
        if (turn_q + 1 == S) finish();
      end
    end
  endtask

  // The tasks above belong to this block, but newer linters take them for other processes.
  // verilator lint_off MULTIDRIVEN
  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    fault_o <= 1'b0;
    tmem_write_o.enables <= '0;
    reg_write_o.valid <= 1'b0;
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      case (state_q)
        Arrived:
        if (all_arrived_i) begin
          {turn_q, row_q, col_q} <= '0;
          if (op_i.head.opcode == OpBar || gather.rows == 0 || gather.cols == 0) finish();
          else state_q <= Exchange;
        end
        Exchange: exchange();
        default:
        if (start_i) begin
          if (op_i.head.opcode == OpRld) load_register();
          else state_q <= Arrived;
        end
      endcase
    end
  end
  // verilator lint_on MULTIDRIVEN
endmodule
