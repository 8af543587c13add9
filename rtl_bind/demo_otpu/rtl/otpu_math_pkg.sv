// The four functions that the instruction set defines as sequences of fp32 operations.
package otpu_math_pkg;
  import otpu_pkg::word_t;
  import otpu_fp_pkg::*;

  localparam word_t Half = 32'h3F000000, ThreeHalves = 32'h3FC00000, Two = 32'h40000000;

  // Highest degree first.
  localparam word_t [7:0] Exp2Terms = {
    32'h37B3C7D6, 32'h3916C07C, 32'h3AAFE2F6, 32'h3C1D8534,
    32'h3D63593E, 32'h3E75FDE9, 32'h3F317218, 32'h3F800000
  };
  localparam word_t [9:1] Log2Terms = {
    32'h3E00DB73, 32'hBE543E8E, 32'h3E5CE48E, 32'hBE74ADF2, 32'h3E9369C2,
    32'hBEB8AE27, 32'h3EF639EB, 32'hBF38AA38, 32'h3FB8AA3B
  };

  function automatic word_t add_exponent(word_t x, int amount);
    return x + (word_t'(amount) << 23);
  endfunction

  function automatic word_t fp_exp2(word_t operand);
    /* verilator no_inline_task */
    word_t x = fp_ftz(operand);
    word_t p = Exp2Terms[7];
    word_t t;
    int floor = fp_to_int(x);
    if (fp_is_nan(x) || (!x[31] && x >= 32'h43000000)) return Inf;  // 128
    if (x > 32'hC2FC0000) return '0;  // -126
    if (x > SignBit && fp_from_int(64'(floor)) != x) floor -= 1;
    t = fp_sub(x, fp_from_int(64'(floor)));
    for (int k = 6; k >= 0; k--) p = fp_mul_add(p, t, Exp2Terms[k]);
    return add_exponent(p, floor);
  endfunction

  function automatic word_t fp_recip(word_t x);
    /* verilator no_inline_task */
    word_t a = {9'd127, x[22:0]};
    word_t y = 32'h7EF311C3 - a;
    if (x[30:23] == 0) return '0;
    if (x[30:23] >= 253) return x & SignBit;
    for (int step = 0; step < 2; step++) y = fp_mul(y, fp_sub(Two, fp_mul(a, y)));
    y = fp_mul_add(y, fp_sub(One, fp_mul(a, y)), y);
    return add_exponent(y, 127 - int'(x[30:23])) | (x & SignBit);
  endfunction

  function automatic word_t fp_rsqrt(word_t x);
    /* verilator no_inline_task */
    int k = x[30:23] <= 2 ? 1 : x[30:23] >= 250 ? -1 : 0;
    word_t v = add_exponent(x, 4 * k);
    word_t y = 32'h5F3759DF - (v >> 1);
    word_t h = fp_mul(Half, v);
    if (x[31] || x[30:23] == 0 || x == Inf) return '0;
    if (fp_is_nan(x)) return QNan;
    for (int step = 0; step < 2; step++)
      y = fp_mul(y, fp_sub(ThreeHalves, fp_mul(h, fp_mul(y, y))));
    y = fp_mul_add(y, fp_sub(Half, fp_mul(h, fp_mul(y, y))), y);
    return add_exponent(y, 2 * k);
  endfunction

  function automatic word_t fp_log2(word_t x);
    /* verilator no_inline_task */
    logic halved = x[22:0] >= 23'h3504F3;
    int n = int'(x[30:23]) - 127 + int'(halved);
    word_t t = fp_sub({9'd127 - 9'(halved), x[22:0]}, One);
    word_t q = Log2Terms[9];
    if (x[30:23] == 0) return Inf | SignBit;
    if (x[31] || fp_is_nan(x)) return QNan;
    if (x == Inf) return Inf;
    for (int k = 8; k >= 1; k--) q = fp_mul_add(q, t, Log2Terms[k]);
    return fp_mul_add(q, t, fp_from_int(64'(n)));
  endfunction
endpackage
