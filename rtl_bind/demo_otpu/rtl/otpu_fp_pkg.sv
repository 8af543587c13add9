// fp32 in integer logic: denormals flush to zero, ties round to even, and NaN results are QNan.
// The larger functions are kept out of line, or Verilator would copy them into every lane.
package otpu_fp_pkg;
  import otpu_pkg::word_t;

  localparam word_t QNan = 32'h7FC00000, Inf = 32'h7F800000, SignBit = 32'h80000000;
  localparam word_t One = 32'h3F800000;
  localparam word_t Lowest = 32'hFFFFFFFF;  // Nothing orders below this NaN.

  function automatic word_t fp_ftz(word_t x);
    return x[30:23] == 0 ? x & SignBit : x;
  endfunction

  function automatic word_t fp_abs(word_t x);
    return fp_ftz(x) & ~SignBit;
  endfunction

  function automatic logic fp_is_nan(word_t x);
    return (x & ~SignBit) > Inf;
  endfunction

  // 2 to a power in -126..127.
  function automatic word_t fp_power(int exponent);
    return word_t'(127 + exponent) << 23;
  endfunction

  // Unsigned keys sort as the numbers do, from -NaN to +NaN.
  function automatic word_t fp_key(word_t x);
    return x[31] ? ~x : x | SignBit;
  endfunction

  function automatic logic fp_above(word_t a, word_t b);
    /* verilator no_inline_task */
    return fp_key(fp_ftz(a)) > fp_key(fp_ftz(b));
  endfunction

  function automatic word_t fp_max(word_t a, word_t b);
    return fp_ftz(fp_above(a, b) ? a : b);
  endfunction

  function automatic word_t fp_min(word_t a, word_t b);
    return fp_ftz(fp_above(a, b) ? b : a);
  endfunction

  // Rounds a significand whose leading one is bit 63. `exponent` is biased.
  function automatic word_t fp_round(logic sign, int exponent, logic [63:0] significand);
    logic up = significand[39] & (significand[40] | significand[38:0] != 0);
    if (exponent >= 255) return {sign, Inf[30:0]};
    // Gradual underflow can still round up to the smallest normal number.
    if (exponent == 0 && &significand[63:40]) return {sign, 31'h00800000};
    if (exponent <= 0) return {sign, 31'd0};
    return {sign, {exponent[7:0], significand[62:40]} + 31'(up)};
  endfunction

  // As fp_round, for any significand but zero.
  function automatic word_t fp_normalize(logic sign, int exponent, logic [63:0] significand);
    logic [63:0] shifted = significand;
    int lowered = exponent;
    for (int step = 32; step > 0; step /= 2) begin
      int distance = step * int'(shifted >> (64 - step) == 0);
      shifted <<= distance[5:0];
      lowered -= distance;
    end
    return fp_round(sign, lowered, shifted);
  endfunction

  function automatic word_t fp_add(word_t a, word_t b);
    /* verilator no_inline_task */
    word_t major = a[30:0] >= b[30:0] ? a : b;
    logic [30:0] minor = a[30:0] >= b[30:0] ? b[30:0] : a[30:0];
    logic [7:0] gap = major[30:23] - minor[30:23];
    logic [63:0] sum, aligned;
    if (fp_is_nan(major) || (minor[30:23] == 255 && a[31] != b[31])) return QNan;
    if (major[30:23] == 0) return a & b & SignBit;
    // A far smaller addend is under a quarter of an ulp, and cannot move the sum.
    if (major[30:23] == 255 || minor[30:23] == 0 || gap > 26) return major;
    sum = {2'b01, major[22:0], 39'd0};
    aligned = {2'b01, minor[22:0], 39'd0} >> gap[4:0];
    sum = a[31] == b[31] ? sum + aligned : sum - aligned;
    if (sum == 0) return '0;
    return fp_normalize(major[31], int'(major[30:23]) + 1, sum);
  endfunction

  function automatic word_t fp_sub(word_t a, word_t b);
    return fp_add(a, b ^ SignBit);
  endfunction

  function automatic word_t fp_mul(word_t a, word_t b);
    /* verilator no_inline_task */
    logic sign = a[31] ^ b[31];
    logic has_zero = a[30:23] == 0 || b[30:23] == 0;
    logic [47:0] product = 48'({1'b1, a[22:0]}) * 48'({1'b1, b[22:0]});
    int exponent = int'(a[30:23]) + int'(b[30:23]) - 127 + int'(product[47]);
    if (a[30:23] == 255 || b[30:23] == 255) begin
      if (fp_is_nan(a) || fp_is_nan(b) || has_zero) return QNan;
      return {sign, Inf[30:0]};
    end
    if (has_zero) return {sign, 31'd0};
    return fp_round(sign, exponent, {product, 16'd0} << !product[47]);
  endfunction

  // a*b + c, rounded twice.
  function automatic word_t fp_mul_add(word_t a, word_t b, word_t c);
    return fp_add(fp_mul(a, b), c);
  endfunction

  function automatic word_t fp_from_int(longint value);
    /* verilator no_inline_task */
    if (value == 0) return '0;
    return fp_normalize(value < 0, 127 + 63, value < 0 ? -value : value);
  endfunction

  // Toward zero.
  function automatic int fp_to_int(word_t x);
    word_t magnitude = {1'b1, x[22:0], 8'd0} >> (8'd158 - x[30:23]);
    if (x[30:23] >= 158) return SignBit;
    return x[31] ? -magnitude : magnitude;
  endfunction

  // To the nearest even integer in -127..127.
  function automatic logic [7:0] fp_to_int8(word_t x);
    /* verilator no_inline_task */
    // Seven integer bits above 32 of fraction.
    logic [38:0] fixed = {1'b1, x[22:0], 15'd0} >> (8'd133 - x[30:23]);
    logic up = fixed[31] & (fixed[32] | fixed[30:0] != 0);
    logic [7:0] magnitude = 8'(fixed[38:32]) + 8'(up);
    if (fp_is_nan(x)) return '0;
    if (x[30:23] > 133 || magnitude > 127) magnitude = 127;
    return x[31] ? -magnitude : magnitude;
  endfunction
endpackage
