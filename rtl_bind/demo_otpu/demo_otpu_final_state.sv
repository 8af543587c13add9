// With +lockstep_final_state=DIR, leaves a slice's TMEM there as tmem_<s>.hex when the run ends.
// It calls nothing in liblockstep, so it also serves builds without probes.
module demo_otpu_final_state #(
    parameter int unsigned SID = 0
);
  string directory;

  final begin
    if ($value$plusargs("lockstep_final_state=%s", directory))
      $writememh($sformatf("%s/tmem_%0d.hex", directory, SID), u_tmem.words_q);
  end
endmodule

bind otpu_slice demo_otpu_final_state #(.SID(SID)) u_final_state ();
