// Six copies, which trail the ports by two cycles.
module otpu_tmem #(
    parameter int WORDS = 65536, LANES = 8, SID = 0, IMPL = 0
) (
    input logic clk,
    input logic [3:0][LANES-1:0] w_en,
    input logic [3:0][LANES-1:0][31:0] w_addr, w_data
);
  bit [1:0][4*LANES-1:0] enables_q;
  logic [1:0][4*LANES-1:0][31:0] addresses_q, values_q;
  int fault_slice = -1, fault_word = -1, fault_port = -1;

  initial begin
    string fault;
    if ($value$plusargs("tmem_fault=%s", fault))
      void'($sscanf(fault, "%d,%d", fault_slice, fault_word));
    void'($value$plusargs("tmem_fault_port=%d", fault_port));
  end

  always @(posedge clk)
    if (w_en != 0 || enables_q != 0) begin
      enables_q <= {enables_q[0], w_en};
      addresses_q <= {addresses_q[0], w_addr};
      values_q <= {values_q[0], w_data};
    end

  for (genvar p = 0; p < 8; p++) begin : g_port
    if (IMPL == 0 && p != 5 && p != 7) begin : g_copy
      wire is_faulty = fault_slice == SID && (fault_port < 0 || fault_port == p);
      for (genvar b = 0; b < LANES; b++) begin : g_bank
        logic [31:0] mem[WORDS/LANES];
        // A loop that is not unrolled keeps the build small, and needs a blocking assignment.
        // verilator lint_off BLKSEQ
        always @(negedge clk)
          for (int k = 0; enables_q[1] >> k != 0; k++)
            if (enables_q[1][k] && addresses_q[1][k] % LANES == b)
              mem[addresses_q[1][k]/LANES] =
                  values_q[1][k] ^ 32'(is_faulty && addresses_q[1][k] == fault_word);
      end
    end
  end
endmodule
