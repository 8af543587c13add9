// The RTL of spec.md. A unit reads its registers when it takes an instruction, and an instruction
// waits while the other unit has yet to write a register that it reads or writes.
module divcrc (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        valid,
    output logic        ready,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [31:0] instruction
    // verilator lint_on UNUSEDSIGNAL
);
  localparam logic [3:0] Set = 0, Sub = 1, Div = 2, Rem = 3, Put = 4, Crc = 5;

  logic [15:0] regs[8], buffer[16];

  wire [3:0] opcode = instruction[3:0];
  wire [2:0] rd = instruction[6:4], ra = instruction[10:8], rb = instruction[14:12];
  wire is_checksum = opcode == Put || opcode == Crc;
  wire is_division = opcode == Div || opcode == Rem;

  // The arithmetic unit. A division shifts the dividend out as it shifts the quotient in.
  logic arith_busy, arith_is_rem;
  logic [2:0] arith_rd;
  logic [4:0] arith_left;
  logic [15:0] quotient, remainder, divisor;
  wire [16:0] partial = {remainder, quotient[15]};
  wire fits = partial >= {1'b0, divisor};
  wire arith_done = arith_busy && arith_left == 0;
  wire [15:0] arith_result = arith_is_rem ? remainder : quotient;

  // The checksum unit takes in a word a cycle.
  logic sum_busy, sum_is_put;
  logic [2:0] sum_rd;
  logic [3:0] sum_at, sum_left;
  logic [15:0] sum;
  wire sum_done = sum_busy && sum_left == 0;

  function automatic logic [15:0] absorb(logic [15:0] crc, logic [15:0] word);
    absorb = crc ^ word;
    for (int i = 0; i < 16; i++) absorb = absorb << 1 ^ (absorb[15] ? 16'h1021 : 16'h0);
  endfunction

  logic [7:0] pending;
  logic awaits_source, awaits_target, arith_writes, sum_writes, buffer_writes;
  always_comb begin
    pending = '0;
    if (arith_busy) pending[arith_rd] = 1'b1;
    if (sum_busy && !sum_is_put) pending[sum_rd] = 1'b1;
    awaits_source = opcode != Set && (pending[ra] || (!is_checksum && pending[rb]));
    awaits_target = opcode != Put && pending[rd];
    ready = !(is_checksum ? sum_busy : arith_busy) && !awaits_source && !awaits_target;
    arith_writes = arith_done;
    sum_writes = sum_done && !sum_is_put;
    buffer_writes = sum_done && sum_is_put;
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      arith_busy <= 1'b0;
    end else if (valid && ready && !is_checksum) begin
      arith_busy <= 1'b1;
      arith_is_rem <= opcode == Rem;
      arith_rd <= rd;
      arith_left <= is_division ? 16 : 0;
      quotient <= is_division ? regs[ra] : opcode == Sub ? regs[ra] - regs[rb] : instruction[31:16];
      remainder <= '0;
      divisor <= regs[rb];
    end else if (arith_done) begin
      arith_busy <= 1'b0;
    end else if (arith_busy) begin
      arith_left <= arith_left - 1;
      quotient   <= {quotient[14:0], fits};
      remainder  <= fits ? partial[15:0] - divisor : partial[15:0];
    end
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      sum_busy <= 1'b0;
    end else if (valid && ready && is_checksum) begin
      sum_busy <= 1'b1;
      sum_is_put <= opcode == Put;
      sum_rd <= rd;
      sum_at <= instruction[19:16];
      sum_left <= opcode == Put ? 0 : instruction[23:20];
      sum <= regs[ra];
    end else if (sum_done) begin
      sum_busy <= 1'b0;
    end else if (sum_busy) begin
      sum_left <= sum_left - 1;
      sum_at <= sum_at + 4'd1;
      sum <= absorb(sum, buffer[sum_at]);
    end
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      regs   <= '{default: '0};
      buffer <= '{default: '0};
    end else begin
      if (arith_writes) regs[arith_rd] <= arith_result;
      if (sum_writes) regs[sum_rd] <= sum;
      if (buffer_writes) buffer[sum_at] <= sum;
    end
  end
endmodule
