// What an instruction may touch, and whether two instructions must keep their order. A footprint
// may be larger than the truth, which costs only time.
package otpu_footprint_pkg;
  import otpu_pkg::*;
  import otpu_isa_pkg::*;

  // From `first` up to but not including `limit`, in words or ACT blocks. All zeros is empty.
  typedef struct packed {word_t limit, first;} span_t;
  localparam span_t Everything = '{limit: '1, first: '0};

  typedef struct packed {
    logic        collective;
    span_t       act_read, act_write;
    span_t [1:0] dram_reads, dram_writes;
    span_t [3:0] tmem_reads;
    span_t       tmem_write;
  } footprint_t;

  function automatic span_t span(word_t first, word_t count);
    return count == 0 ? '0 : {first + count, first};
  endfunction

  function automatic word_t extent(word_t rows, word_t stride, word_t cols);
    return rows == 0 || cols == 0 ? 0 : (rows - 1) * stride + cols;
  endfunction

  function automatic span_t tile(word_t first, logic [15:0] rows, word_t stride, word_t cols);
    return span(first, extent(32'(rows), stride, cols));
  endfunction

  // The words that hold a tile of bytes.
  function automatic span_t byte_tile(word_t first, logic [15:0] rows, word_t stride, word_t bytes);
    word_t last = first + extent(32'(rows), stride, bytes) - 1;
    return rows == 0 || bytes == 0 ? '0 : {last / 32'd4 + 32'd1, first / 32'd4};
  endfunction

  // Each of these reads only the fields that decide an address.
  // verilator lint_off UNUSEDSIGNAL
  function automatic footprint_t mm_footprint(mm_t mm, word_t d);
    footprint_t f = '0;
    word_t m = 32'(mm.m), kb = 32'(mm.kb);
    word_t outputs = extent(m, 32'(mm.ors), 32'(mm.n));
    word_t with_maxima = m * mm.ors + m;
    word_t scale_bytes = mm.rsc ? 4 : block_scale_offset(mm.format, 32'(mm.k0) + kb);
    f.tmem_write = span(mm.out, mm.rmax && with_maxima > outputs ? with_maxima : outputs);
    f.act_read = span(32'(mm.ab), kb);
    f.dram_reads[0] = byte_tile(mm.sa, mm.n, mm.rs, mm.format == Int8 ? kb * d : kb * d / 2);
    if (!mm.unit) f.dram_reads[1] = byte_tile(mm.ssa, mm.n, mm.srs, scale_bytes);
    if (mm.ascale) f.tmem_reads[0] = span(mm.ssa, m);
    return f;
  endfunction

  function automatic footprint_t qact_footprint(qact_t qact, word_t d);
    footprint_t f = '0;
    f.act_write = span(32'(qact.ab), 32'(qact.kb));
    f.tmem_reads[0] = tile(qact.src, 16'(qact.rows), qact.srs, qact.kb * d);
    if (qact.cscale) f.tmem_reads[1] = span(qact.column_scales, qact.kb * d);
    if (qact.rscale) f.tmem_reads[2] = span(qact.row_scales, 32'(qact.rows));
    return f;
  endfunction

  function automatic footprint_t qst_footprint(qst_t qst, word_t d);
    footprint_t f = '0;
    word_t stored = qst.half ? qst.kb * d / 2 : qst.kb * d;
    word_t pitch = qst_scale_pitch(qst.whole_row, qst.kb);
    f.tmem_reads[0] = tile(qst.src, qst.rows, qst.srs, qst.kb * d);
    f.dram_writes[0] = byte_tile(qst.dst, qst.rows, qst.drs, extent(stored, qst.stride, 1));
    f.dram_writes[1] = byte_tile(qst.scales, qst.rows, pitch, pitch);
    return f;
  endfunction

  function automatic footprint_t vop_footprint(vop_t vop);
    footprint_t f = '0;
    word_t cols = 32'(vop.cols);
    word_t written = vop.fn == FnArgmax ? 2 : vop.fn >= FnRsum ? 1 : cols;
    f.tmem_write = tile(vop.dst, vop.rows, 32'(vop.drs), written);
    if (vop.fn == FnOuter) begin
      if (!vop.unit_gain) f.tmem_reads[0] = span(vop.a, vop.scalar_gain ? 1 : cols);
      f.tmem_reads[2] = span(vop.imm, cols);
    end else if (vop.fn != FnFill) begin
      f.tmem_reads[0] = tile(vop.a, vop.rows, 32'(vop.ars), cols);
    end
    if (vop.fn <= FnOuter || vop.fn inside {FnFill, FnExp2sub, FnRdot}) begin
      unique case (vop.bmode)
        BTile: f.tmem_reads[1] = tile(vop.b, vop.rows, 32'(vop.brs), cols);
        BPerRow: f.tmem_reads[1] = tile(vop.b, vop.rows, 32'(vop.brs), 1);
        BPerColumn: f.tmem_reads[1] = span(vop.b, cols);
        default: ;
      endcase
    end
    return f;
  endfunction

  function automatic footprint_t dstep_footprint(dstep_t dstep);
    footprint_t f = '0;
    f.tmem_write = span(dstep.out, 32'(dstep.rows));
    f.tmem_reads[0] = span(dstep.slots, 2 * dstep.cols);
    f.tmem_reads[1] = span(dstep.x, 32'(dstep.rows));
    f.tmem_reads[2] = span(dstep.constants, 1);
    f.tmem_reads[3] = span(dstep.constants + dstep.ks, 1);
    f.dram_writes[0] = span(dstep.state / 4, dstep.rows * dstep.cols);
    return f;
  endfunction

  // The shape is in the descriptor, which may not be written yet: assume the largest.
  function automatic footprint_t stream_footprint(stream_t stream);
    footprint_t f = '0;
    f.tmem_write = span(stream.out, MostRows);
    f.tmem_reads[0] = span(stream.slots, 4 * MostCols);
    f.tmem_reads[1] = span(stream.x, MostRows);
    f.tmem_reads[2] = span(stream.constants, 32'(stream.ks) + 1);
    f.tmem_reads[3] = span(32'(stream.descriptor), BeatWords);
    if (!stream.zero) f.dram_reads[0] = span(stream.src / 4, MostRows * MostCols);
    f.dram_writes[0] = span(stream.dst / 4, MostRows * MostCols);
    return f;
  endfunction

  function automatic footprint_t gather_footprint(gather_t gather, word_t slices);
    footprint_t f = '0;
    word_t share = extent(32'(gather.rows), gather.drs, 32'(gather.cols));
    f.collective = 1'b1;
    f.tmem_reads[0] = tile(gather.src, gather.rows, gather.srs, 32'(gather.cols));
    f.tmem_write = span(gather.dst, extent(slices, gather.slice_stride, share));
    return f;
  endfunction

  function automatic void find_footprint(instr_t op, word_t d, word_t slices, output footprint_t f);
    /* verilator no_inline_task */
    copy_t copy = op;
    f = '0;
    unique case (op.head.opcode)
      OpLd: begin
        f.dram_reads[0] = span(copy.dram / 4, copy.count);
        f.tmem_write = span(copy.tmem, copy.count);
      end
      OpSt: begin
        f.tmem_reads[0] = span(copy.tmem, copy.count);
        f.dram_writes[0] = span(copy.dram / 4, copy.count);
      end
      OpWaitw: begin
        // The host may write anywhere before it sets the awaited word.
        f.dram_writes[0] = Everything;
        f.tmem_write = span(copy.tmem, 1);
      end
      OpBar: begin
        f.collective = 1'b1;
        f.tmem_write = Everything;
      end
      OpRld: f.tmem_reads[0] = span(op.w1, 1);
      OpMm: f = mm_footprint(op, d);
      OpQact: f = qact_footprint(op, d);
      OpQst: f = qst_footprint(op, d);
      OpVop: f = vop_footprint(op);
      OpDstep: f = dstep_footprint(op);
      OpStream: f = stream_footprint(op);
      OpGather: f = gather_footprint(op, slices);
      default: ;
    endcase
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  function automatic logic meet(span_t a, span_t b);
    return a.first < b.limit && b.first < a.limit;
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic logic must_wait_to_fetch(footprint_t younger, footprint_t older);
    /* verilator no_inline_task */
    for (int i = 0; i < 2; i++)
      for (int k = 0; k < 2; k++)
        if (meet(younger.dram_reads[i], older.dram_writes[k])) return 1'b1;
    return 1'b0;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  function automatic logic must_wait(footprint_t younger, footprint_t older);
    /* verilator no_inline_task */
    if (meet(younger.tmem_write, older.tmem_write)) return 1'b1;
    for (int i = 0; i < 4; i++) begin
      if (meet(younger.tmem_reads[i], older.tmem_write)) return 1'b1;
      if (meet(younger.tmem_write, older.tmem_reads[i])) return 1'b1;
    end
    for (int i = 0; i < 2; i++) begin
      for (int k = 0; k < 2; k++) begin
        if (meet(younger.dram_writes[i], older.dram_writes[k])) return 1'b1;
        if (meet(younger.dram_writes[i], older.dram_reads[k])) return 1'b1;
      end
    end
    if (must_wait_to_fetch(younger, older)) return 1'b1;
    if (meet(younger.act_write, older.act_write)) return 1'b1;
    if (meet(younger.act_read, older.act_write)) return 1'b1;
    if (meet(younger.act_write, older.act_read)) return 1'b1;
    return younger.collective && older.collective;
  endfunction
endpackage
