// Plays +program=FILE into npu_soc with uneven timing, +runs=N times with a reset before each.
// It gives up on an offer after 300 cycles. +ending= is `held` to stop with a result not taken, or
// `early` to stop while the design is still at work.
module soc_tb;
  logic clock, reset, cmd_valid, cmd_ready, out_ready;
  logic [31:0] cmd;
  // verilator lint_off PINCONNECTEMPTY
  npu_soc soc (.enable(1'b1), .scan(4'd0), .out_valid(), .out_lane(), .out_data(), .*);
  // verilator lint_on PINCONNECTEMPTY

  string path, ending;
  int runs, file, cycle;
  logic [31:0] word;

  initial begin
    clock = 1'b0;
    forever #5 clock = !clock;
  end

  initial begin
    for (cycle = 0; cycle >= 0; cycle++) begin
      out_ready = ending != "held" && cycle % 7 != 3 && cycle % 23 > 4;
      @(negedge clock);
    end
  end

  task automatic play();
    file = $fopen(path, "r");
    while ($fscanf(file, "%h", word) == 1) begin
      repeat (word[20:18] == 3'd5 ? 11 : 0) @(negedge clock);
      {cmd_valid, cmd} = {1'b1, word};
      for (int waited = 0; !cmd_ready; waited++) begin
        if (waited == 300) return;
        @(negedge clock);
      end
      @(negedge clock);
      cmd_valid = 1'b0;
    end
  endtask

  initial begin
    if ($value$plusargs("program=%s", path) == 0) $fatal(1, "give +program=FILE");
    if ($value$plusargs("runs=%d", runs) == 0) runs = 1;
    if ($value$plusargs("ending=%s", ending) == 0) ending = "";
    repeat (runs) begin
      {reset, cmd_valid, cmd} = {1'b1, 33'd0};
      repeat (2) @(negedge clock);
      reset = 1'b0;
      play();
      repeat (ending == "early" ? 1 : 200) @(negedge clock);
    end
    $finish;
  end
endmodule
