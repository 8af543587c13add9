// The switch that the mutated copy of a design tests: the number of the mutant that is on, or 0.
package lockstep_mutant_pkg;
  function automatic int chosen();
    int number;
    return $value$plusargs("lockstep_mutant=%d", number) != 0 ? number : 0;
  endfunction

  // Only a generated copy reads it.
  // verilator lint_off UNUSEDSIGNAL
  int active = chosen();
  // verilator lint_on UNUSEDSIGNAL
endpackage
