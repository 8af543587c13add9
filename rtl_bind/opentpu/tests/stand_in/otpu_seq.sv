// The sequencer's probed signals, which the slice drives, and its instruction memory.
module otpu_seq #(
    parameter int IMEM_WORDS = 65536, D = 32, WIN = 32, SID = 0, AW = 32
);
  logic r_ret, ir_v, c_go, rl_v;
  logic stopping = 0, halted = 0, rl_wait = 0, r_take = 1;
  int dunit;
  logic [31:0] pc, iw[8];
  logic [AW-1:0] R[16];
  logic [$clog2(WIN)-1:0] free_slot, ucs[5];
  logic [4:0] ustart;
  logic [WIN-1:0] fin;

  otpu_ram_1r1w #(D * 8, IMEM_WORDS / (D / 4)) u_imem ();

  logic [31:0] image[IMEM_WORDS];
  initial begin
    string directory;
    if ($value$plusargs("dir=%s", directory) && !$test$plusargs("boot"))
      $readmemh($sformatf("%s/prog_%0d.hex", directory, SID), image);
    foreach (image[word]) u_imem.g_auto.mem[word/(D/4)][32*(word%(D/4))+:32] = image[word];
  end
endmodule
