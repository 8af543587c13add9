// The encoding: one view of the eight words for each instruction, w7 first. Units see an
// instruction after the sequencer has added its registers into the words.
package otpu_isa_pkg;
  import otpu_pkg::*;

  localparam logic [7:0] OpNop = 8'h00, OpHalt = 8'h01, OpLi = 8'h02, OpAddi = 8'h03;
  localparam logic [7:0] OpLoop = 8'h04, OpBar = 8'h05, OpRld = 8'h06, OpWaitw = 8'h07;
  localparam logic [7:0] OpLd = 8'h10, OpSt = 8'h11, OpDstep = 8'h12, OpStream = 8'h13;
  localparam logic [7:0] OpMm = 8'h20, OpQact = 8'h21, OpQst = 8'h22, OpVop = 8'h30;
  localparam logic [7:0] OpGather = 8'h40;

  localparam logic [7:0] FnAdd = 0, FnSub = 1, FnRsub = 2, FnMul = 3, FnMax = 4, FnMin = 5;
  localparam logic [7:0] FnOuter = 6, FnCopy = 8, FnExp2 = 9, FnRecip = 10, FnRsqrt = 11;
  localparam logic [7:0] FnAbs = 12, FnFill = 13, FnExp2sub = 14, FnLog2 = 15, FnRsum = 16;
  localparam logic [7:0] FnRmax = 17, FnRssq = 18, FnRdot = 19, FnArgmax = 20;

  // The most rows and columns of a DSTEP or STREAM, and the most columns of an OUTER.
  localparam int unsigned MostRows = 256, MostCols = 256;

  typedef enum logic [1:0] {
    Int8,
    Int4,
    Fp4,
    Nvfp4
  } weight_format_e;

  typedef enum logic [1:0] {
    BTile,
    BPerRow,
    BPerColumn,
    BImmediate
  } bmode_e;

  typedef struct packed {
    logic [3:0] rd, rc, rb, ra;
    logic [7:0] opcode;
  } head_t;

  typedef struct packed {
    word_t      w7, w6, w5, w4, w3, w2, w1;
    logic [7:0] flags;
    head_t      head;
  } instr_t;

  // LD and ST.
  typedef struct packed {
    word_t [7:4] spare;
    word_t       count, tmem, dram;
    logic [7:0]  flags;
    head_t       head;
  } copy_t;

  typedef struct packed {
    word_t      spare, timeout, interval, mask, wanted, tmem, dram;
    logic [5:0] spare_flags;
    logic       at_least, differs;
    head_t      head;
  } waitw_t;

  typedef struct packed {
    word_t [7:5] spare;
    word_t       most, least, factor, src;
    logic [4:0]  spare_flags;
    logic        bound, mul, raw;
    head_t       head;
  } rld_t;

  typedef struct packed {
    word_t       spare, slice_stride, drs, srs;
    logic [15:0] cols, rows;
    word_t       dst, src;
    logic [7:0]  flags;
    head_t       head;
  } gather_t;

  typedef struct packed {
    word_t          srs;
    logic [7:0]     ab, m;
    logic [15:0]    ors;
    word_t          rs;
    logic [7:0]     k0, kb;
    logic [15:0]    n;
    word_t          out, ssa, sa;
    logic           rsc, pair;
    weight_format_e format;
    logic           ascale, rmax, acc, unit;
    head_t          head;
  } mm_t;

  typedef struct packed {
    word_t [7:6] spare;
    word_t       row_scales, column_scales, srs;
    logic [15:0] kb;
    logic [7:0]  ab, rows;
    word_t       src;
    logic [3:0]  spare_flags;
    logic        dup, rscale, cscale, whole_row;
    head_t       head;
  } qact_t;

  typedef struct packed {
    word_t       stride, drs, srs;
    logic [15:0] kb, rows;
    word_t       scales, dst, src;
    logic [5:0]  spare_flags;
    logic        half, whole_row;
    head_t       head;
  } qst_t;

  typedef struct packed {
    word_t       imm;
    logic [5:0]  spare;
    bmode_e      bmode;
    logic [7:0]  fn;
    logic [15:0] brs, ars, drs, cols, rows;
    word_t       b, a, dst;
    logic [5:0]  spare_flags;
    logic        unit_gain, scalar_gain;
    head_t       head;
  } vop_t;

  typedef struct packed {
    word_t       ks, out, constants;
    logic [15:0] cols, rows;
    word_t       x, slots, state;
    logic [6:0]  spare_flags;
    logic        zero;
    head_t       head;
  } dstep_t;

  typedef struct packed {
    word_t       out, constants, x, slots, dst, src;
    logic [15:0] ks, descriptor;
    logic [6:0]  spare_flags;
    logic        zero;
    head_t       head;
  } stream_t;

  function automatic unit_e unit_of(logic [7:0] opcode);
    unique case (opcode)
      OpMm: return Mxu;
      OpQact, OpQst: return Quantizer;
      OpVop: return Vpu;
      OpBar, OpRld, OpGather: return Collective;
      default: return Dma;
    endcase
  endfunction

  // Where block `kk`'s entry lies in a weight row's scale row.
  function automatic word_t block_scale_offset(weight_format_e format, word_t kk);
    unique case (format)
      Int8: return 4 + kk;
      Nvfp4: return 16 + 8 * kk;
      default: return 8 + 4 * kk;
    endcase
  endfunction

  // The bytes of one row's scale and offsets, as QST packs them.
  function automatic word_t qst_scale_pitch(logic whole_row, logic [15:0] kb);
    return whole_row ? 4 : 4 + ((32'(kb) + 3) & ~32'd3);
  endfunction
endpackage
